/** What a pod may read about itself, in env values and in files. */
import { suggestOneOf } from '../../../core/suggest';
import { ANY_CASE_NAME, QUALIFIED_NAME } from '../../../kubernetes/formats/names';
import { formatQuantity, parseQuantity } from '../../../kubernetes/formats/quantity';
import type { Field } from '../../../schema/field';
import { invalidFormat, unsupportedValue } from '../../../schema/rules';
import { type Check, fields, oneOf, required, unlessEmpty } from '../dsl/values';

const IDENTITY = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const MAPS = ['metadata.labels', 'metadata.annotations'];
const PLACEMENT = ['spec.nodeName', 'spec.serviceAccountName'];
const ADDRESSES = ['status.hostIP', 'status.hostIPs', 'status.podIP', 'status.podIPs'];

function checkSubscript(field: Field, map: string, key: string): void {
  const { name, advice, test } = map === 'metadata.annotations' ? ANY_CASE_NAME : QUALIFIED_NAME;
  if (!test(key)) field.report(invalidFormat, `The key in ${field.shown} is not ${name}.`, advice);
}

function fieldSelector(allowed: string[], ...outdated: string[]): Check {
  const checkPlain = oneOf(...allowed);
  const fieldPath: Check = (field) => {
    const { text = '' } = field;
    const map = MAPS.find((each) => text.startsWith(`${each}['`) && text.endsWith("']"));
    if (map !== undefined) checkSubscript(field, map, text.slice(map.length + 2, -2));
    else if (!outdated.includes(text)) checkPlain(field);
  };
  return fields({ apiVersion: unlessEmpty(oneOf('v1')), fieldPath: [required, unlessEmpty(fieldPath)] });
}

const SUBSCRIPTS = MAPS.map((map) => `${map}['<key>']`);

export const envFieldSelector = fieldSelector([...IDENTITY, ...PLACEMENT, ...ADDRESSES, ...SUBSCRIPTS], 'spec.host');
export const fileFieldSelector = fieldSelector([...IDENTITY, ...MAPS, ...SUBSCRIPTS]);

const RESOURCES = ['limits', 'requests'].flatMap((side) =>
  ['cpu', 'memory', 'ephemeral-storage'].map((resource) => `${side}.${resource}`),
);
const checkResource = oneOf(...RESOURCES);
const CPU_DIVISORS = ['1m', '1'];
const BYTE_DIVISORS = ['1', '1k', '1M', '1G', '1T', '1P', '1E', '1Ki', '1Mi', '1Gi', '1Ti', '1Pi', '1Ei'];

function checkDivisor(divisor: Field, resource: string): void {
  const quantity = parseQuantity(divisor.value);
  if (quantity === undefined || quantity.nanos === 0n) return;
  const allowed = resource.endsWith('.cpu') ? CPU_DIVISORS : BYTE_DIVISORS;
  const text = formatQuantity(quantity);
  if (allowed.includes(text)) return;
  divisor.report(unsupportedValue, `${resource} cannot be divided by ${divisor.shown}.`, suggestOneOf(text, allowed));
}

export const resourceSelector: Check = fields({ resource: required }, (selector) => {
  const resource = selector.get('resource');
  if (!resource.text) return;
  if (!/^(limits|requests)\.hugepages-/.test(resource.text)) checkResource(resource);
  checkDivisor(selector.get('divisor'), resource.text);
});
