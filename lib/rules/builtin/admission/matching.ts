/** Which requests a webhook or a policy sees. */
import { PATH_SEGMENT, QUALIFIED_NAME } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { alone, atMost, distinct, findItem, requiredName } from '../dsl/relations';
import { all, type Check, each, fields, named, required } from '../dsl/values';
import { conflictingFields } from '../rules';
import { condition } from './expression';

function reportCovered(item: Field, wildcard: string): void {
  item.report(conflictingFields, `"${wildcard}" covers ${item.shown} already.`, 'remove one of the two.');
}

// The server's test depends on the order of the items, so this one does.
function checkOverlaps(resources: Field): void {
  const seen = new Set<string>();
  let lastPlain: Field | undefined;
  for (const item of resources.items) {
    const { text = '' } = item;
    const slash = text.indexOf('/');
    if (slash < 0) {
      lastPlain = item;
      continue;
    }
    const wildcard = [`${text.slice(0, slash)}/*`, `*${text.slice(slash)}`].find((pattern) => seen.has(pattern));
    if (wildcard !== undefined) reportCovered(item, wildcard);
    seen.add(text);
  }
  if (lastPlain?.text && lastPlain.text !== '*' && findItem(resources, '*')) reportCovered(lastPlain, '*');
}

export const ruleWithOperations: Check = fields({
  operations: [required, alone('*')],
  apiGroups: [required, alone('*')],
  apiVersions: [required, alone('*'), each(required)],
  resources: [required, alone('*/*'), each(required), checkOverlaps],
});

const namedRules = each(all(ruleWithOperations, fields({ resourceNames: [distinct, each(named(PATH_SEGMENT))] })));

export const matchResources: Check = fields({ resourceRules: namedRules, excludeResourceRules: namedRules });

export const matchConditions: Check = all(
  atMost(64),
  each(fields({ name: requiredName(QUALIFIED_NAME), expression: condition })),
);
