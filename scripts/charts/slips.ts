import { createHash } from 'node:crypto';
import { formatPath, type Path } from '../../lib/core/path';
import { isMap, type Value, type ValueMap } from '../../lib/core/value';

export const SLIP_KINDS = ['letter dropped', 'bool as string', 'list as string'] as const;

export interface Slip {
  readonly kind: (typeof SLIP_KINDS)[number];
  /** Of the value in the sound file. */
  readonly path: Path;
  /** Of the value with the slip in it, where an error is due. */
  readonly at: Path;
  readonly values: ValueMap;
}

const flowYaml = (list: Value[]): string =>
  `[${list.map((item) => (typeof item === 'object' ? JSON.stringify(item) : String(item))).join(', ')}]`;

/** The path decides which letter goes, so that each run plants the same slips. */
function withoutLetter(key: string, path: Path): string | undefined {
  const letters = [...key.matchAll(/[a-z]/gi)].map(({ index }) => index);
  const at = letters[createHash('sha256').update(formatPath(path)).digest().readUInt32BE() % letters.length];
  return at === undefined || key.length < 2 ? undefined : key.slice(0, at) + key.slice(at + 1);
}

/** Each way to put one slip into these values. */
export function* slipsIn(
  value: Value,
  path: Path = [],
  rebuild = (whole: Value): ValueMap => whole as ValueMap,
): Generator<Slip> {
  if (typeof value === 'boolean') yield { kind: 'bool as string', path, at: path, values: rebuild(String(value)) };
  if (Array.isArray(value)) {
    yield { kind: 'list as string', path, at: path, values: rebuild(flowYaml(value)) };
    for (const [index, item] of value.entries()) {
      yield* slipsIn(item, [...path, index], (changed) => rebuild(value.with(index, changed)));
    }
  }
  if (!isMap(value)) return;
  for (const [key, item] of Object.entries(value)) {
    const typo = withoutLetter(key, [...path, key]);
    if (typo !== undefined && !Object.hasOwn(value, typo)) {
      const renamed = Object.fromEntries(
        Object.entries(value).map(([name, held]) => [name === key ? typo : name, held]),
      );
      yield { kind: 'letter dropped', path: [...path, key], at: [...path, typo], values: rebuild(renamed) };
    }
    yield* slipsIn(item, [...path, key], (changed) => rebuild({ ...value, [key]: changed }));
  }
}
