/** What routes refer to, in alertmanager.yml and in the operator's AlertmanagerConfig alike. */
import { didYouMean } from '../../../core/suggest';
import type { Field } from '../../../schema/field';
import { distinct } from '../../builtin/dsl/relations';
import { refuse, sections, text } from '../config-schema';
import { checkLabelName } from '../prometheus/values';

/** A route and all that lie below it. */
export const routesFrom = (route: Field): Field[] => [route, ...route.get('routes').items.flatMap(routesFrom)];

/** Reports each reference to a name that no item of these lists has. */
export function checkDefined(references: readonly Field[], lists: readonly Field[], what: string): void {
  const names = lists.flatMap(({ items }) => items.map((item) => item.get('name')));
  if ([...lists, ...names].some(({ isUnknown }) => isUnknown)) return;
  const defined = new Set(names.flatMap((name) => name.text ?? []));
  for (const reference of references) {
    if (!reference.text || defined.has(reference.text)) continue;
    const guess = reference.isSecret ? undefined : didYouMean(reference.text, defined);
    const fix = guess ?? `add it to ${lists[0]?.name}, or name another.`;
    refuse(reference, `No ${what} has ${reference.isSecret ? 'this name' : `the name ${reference.shown}`}.`, fix);
  }
}

const EVERY_LABEL = '...';

export const GROUP_BY = sections(
  text((label) => label.text !== EVERY_LABEL && checkLabelName(label, label.text)),
  (labels) => {
    const named = labels.items.filter((label) => label.isSet && label.text !== EVERY_LABEL);
    if (named.length === 0) return;
    distinct(labels);
    if (!labels.items.some((label) => label.text === EVERY_LABEL)) return;
    refuse(labels, '"..." stands for every label, so it takes no other beside it.', 'keep it, or the others.');
  },
);
