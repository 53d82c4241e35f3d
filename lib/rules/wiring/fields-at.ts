import type { Field } from '../../schema/field';

/** What is written at a path such as `spec.rules[].http`. `a|b` stands for both keys. Tokens count as written. */
export function fieldsAt(start: Field, path: string): Field[] {
  let fields = [start];
  for (const step of path.split('.')) {
    const keys = step.replace('[]', '').split('|');
    fields = fields.flatMap((field) => keys.filter((key) => field.has(key)).map((key) => field.get(key)));
    if (step.endsWith('[]')) fields = fields.flatMap((list) => list.items);
    if (fields.length === 0) break;
  }
  return fields;
}
