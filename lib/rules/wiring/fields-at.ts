import { oncePer } from '../../core/once';
import type { Field } from '../../schema/field';

interface Step {
  readonly keys: readonly string[];
  readonly isList: boolean;
}

/** The paths are those of the tables, so they are few. */
const stepsOf = oncePer((path: string): Step[] =>
  path
    .split(/(?<!\\)\./)
    .map((step) => ({ keys: step.replace(/\[\]|\\/g, '').split('|'), isList: step.endsWith('[]') })),
);

function collect(field: Field, steps: readonly Step[], position: number, found: Field[]): void {
  const step = steps[position];
  if (step === undefined) return void found.push(field);
  for (let index = 0; index < step.keys.length; index++) {
    const key = step.keys[index] as string;
    if (!field.has(key)) continue;
    if (!step.isList) collect(field.get(key), steps, position + 1, found);
    else for (const item of field.get(key).items) collect(item, steps, position + 1, found);
  }
}

/** What is written at a path such as `spec.rules[].http`. `a|b` stands for both keys, and `\.` for a dot in one. Tokens count as written. */
export function fieldsAt(start: Field, path: string): Field[] {
  const found: Field[] = [];
  collect(start, stepsOf(path), 0, found);
  return found;
}

export const INGRESS_CLASS = 'kubernetes.io/ingress.class';

/** The class of an Ingress, from its field or from the older annotation. */
export function ingressClassOf(ingress: Field): Field {
  const field = ingress.at('spec', 'ingressClassName');
  return field.isAbsent ? ingress.at('metadata', 'annotations', INGRESS_CLASS) : field;
}
