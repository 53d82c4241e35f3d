import { QUALIFIED_NAME, type TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { outOfRange, requiredField } from '../../../schema/rules';
import { amountOf, canOvercommit, CONTAINER_RESOURCE, ONE } from '../amounts';
import { distinctBy, keysIn, requiredForm } from '../dsl/relations';
import { type Check, each, fields, forbid } from '../dsl/values';
import { conflictingFields } from '../rules';
import { QUOTA_RESOURCE } from './quota';

const LIMIT_TYPE: TextForm = {
  name: 'a type of limit',
  advice: 'use Container, Pod or PersistentVolumeClaim.',
  test: (text) => /^(Container|Pod|PersistentVolumeClaim)$|\//.test(text) && QUALIFIED_NAME.test(text),
};

const ANY_RESOURCE: TextForm = { ...QUOTA_RESOURCE, test: (text) => text === 'storage' || QUOTA_RESOURCE.test(text) };

/** Each must be at most the next. */
const ASCENDING = ['min', 'defaultRequest', 'default', 'max'];

function checkOrder(bounds: readonly Field[]): void {
  const known = bounds.flatMap((field) => {
    const amount = amountOf(field);
    return amount === undefined ? [] : [{ field, amount }];
  });
  known.forEach(({ field, amount }, index) => {
    const next = known[index + 1];
    if (next === undefined || amount <= next.amount) return;
    const message = `${field.shown} is more than the ${next.field.parent?.name}, ${next.field.shown}.`;
    field.report(outOfRange, message, 'keep to min ≤ defaultRequest ≤ default ≤ max.');
  });
}

function checkRatio(ratio: Field, min: bigint | undefined, max: bigint | undefined): void {
  const amount = amountOf(ratio);
  if (amount === undefined) return;
  if (amount < ONE) ratio.report(outOfRange, `${ratio.shown} is less than 1.`, 'use 1 or more.');
  else if (min !== undefined && max !== undefined && Number(amount) / Number(ONE) > Number(max) / Number(min)) {
    ratio.report(outOfRange, `${ratio.shown} is more than max divided by min.`, 'lower it, or widen the range.');
  }
}

/** What cannot be overcommitted must be requested in full. For containers, max stands in for a missing default. */
function checkNoOvercommit(request: Field, limit: Field): void {
  const [requested, allowed] = [amountOf(request), amountOf(limit)];
  if (requested === undefined || allowed === undefined || requested >= allowed) return;
  const message = `${request.name} cannot be overcommitted, and this is less than the ${limit.parent?.name}.`;
  request.report(conflictingFields, message, 'make them the same.');
}

function checkLimit(limit: Field): void {
  const type = limit.get('type').text;
  const lists = [...ASCENDING, 'maxLimitRequestRatio'].map((key) => limit.get(key));
  lists.forEach(keysIn(type === 'Pod' || type === 'Container' ? CONTAINER_RESOURCE : ANY_RESOURCE));
  if (type === 'Pod') for (const key of ['default', 'defaultRequest']) forbid(limit.get(key), 'when the type is Pod');
  if (type === 'PersistentVolumeClaim' && ['min', 'max'].every((key) => limit.at(key, 'storage').value === undefined)) {
    limit.report(requiredField, 'A limit on claims must bound their storage.', 'set min.storage or max.storage.');
  }
  for (const name of new Set(lists.flatMap((list) => list.entries.flatMap((entry) => entry.name ?? [])))) {
    const at = (key: string): Field => limit.at(key, name);
    checkOrder(ASCENDING.map(at));
    checkRatio(at('maxLimitRequestRatio'), amountOf(at('min')), amountOf(at('max')));
    if (canOvercommit(name)) continue;
    const lacksDefault = type === 'Container' && at('default').value === undefined;
    checkNoOvercommit(at('defaultRequest'), at(lacksDefault ? 'max' : 'default'));
  }
}

export const limitRangeSpec: Check = fields({
  limits: [distinctBy('type'), each(fields({ type: requiredForm(LIMIT_TYPE) }, checkLimit))],
});
