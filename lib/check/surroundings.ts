import { once } from '../core/once';
import type { Value } from '../core/value';
import type { OutsideObject, Surroundings } from '../rules/wiring/outside';
import type { CheckedInput } from './check-resource';
import { objectsOf } from './objects-of';

const NONE: readonly OutsideObject[] = [];

const literal = (value: Value | undefined): string | undefined => (typeof value === 'string' ? value : undefined);

function unrenderedRelease({ release, chart }: CheckedInput): OutsideObject | never[] {
  if (release === undefined || chart?.coverage === 'complete') return [];
  return { kind: 'HelmRelease', name: literal(release.props.name), namespace: literal(release.props.namespace) };
}

/** What the checks across these inputs may ask about the rest. Most stacks never ask. */
export function surroundingsOf(inputs: readonly CheckedInput[], others: () => readonly OutsideObject[]): Surroundings {
  const inputOf = once(
    () => new Map(inputs.flatMap((checked) => objectsOf(checked).map((each) => [each, checked.input]))),
  );
  return {
    externalTo: (subject) => inputOf().get(subject)?.origin.settings.external ?? NONE,
    others: () => [...inputs.flatMap(unrenderedRelease), ...others()],
    ignoresChanges: (subject, field) =>
      inputOf()
        .get(subject)
        ?.resource?.ignoreChanges?.some((path) => path === 'all' || path.endsWith(field)) ?? false,
  };
}
