import type { Field } from '../../schema/field';

interface Step {
  readonly keys: readonly string[];
  readonly isList: boolean;
}

/** The paths are those of the tables, so they are few. */
const parsed = new Map<string, readonly Step[]>();

function collect(field: Field, steps: readonly Step[], position: number, found: Field[]): void {
  const step = steps[position];
  if (step === undefined) return void found.push(field);
  for (const key of step.keys) {
    if (!field.has(key)) continue;
    for (const next of step.isList ? field.get(key).items : [field.get(key)]) collect(next, steps, position + 1, found);
  }
}

/** What is written at a path such as `spec.rules[].http`. `a|b` stands for both keys. Tokens count as written. */
export function fieldsAt(start: Field, path: string): Field[] {
  let steps = parsed.get(path);
  if (steps === undefined) {
    steps = path.split('.').map((step) => ({ keys: step.replace('[]', '').split('|'), isList: step.endsWith('[]') }));
    parsed.set(path, steps);
  }
  const found: Field[] = [];
  collect(start, steps, 0, found);
  return found;
}
