/** What the compiler checks for TypeScript, checked for programs that run without it, as under tsx. */
import { suggestOneOf } from './suggest';
import { isRecord, kindOf, type Value } from './value';

/** `usage` says what the function takes. The message never quotes the argument, which may be a secret. */
export function assertArgument(isValid: boolean, usage: string, given: unknown): asserts isValid {
  if (isValid) return;
  const kind = given === undefined ? 'nothing' : given === '' ? 'an empty string' : kindOf(given as Value);
  throw new TypeError(`${usage}, and was given ${kind === 'a map' ? 'another object' : kind}.`);
}

/** `types` holds the `typeof` of each option. Any of them may be left out, and no other may be given. */
export function assertOptions(caller: string, given: unknown, types: Readonly<Record<string, string>>): void {
  const names = Object.keys(types);
  assertArgument(isRecord(given), `${caller} takes { ${names.join(', ')} }`, given);
  for (const [name, value] of Object.entries(given as object)) {
    if (value === undefined) continue;
    if (!names.includes(name)) throw new TypeError(`${caller} has no option ${name}: ${suggestOneOf(name, names)}`);
    assertArgument(typeof value === types[name], `${caller} takes a ${types[name]} as ${name}`, value);
  }
}
