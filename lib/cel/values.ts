import { quote } from '../core/value';

/** Why an expression does not compile, or has no value. It is thrown, and stands in a list or map for an item that has none. */
export class CelError {
  constructor(
    readonly reason: string,
    /** The server may well get a value: a token is in the way, or something that can't be evaluated offline. */
    readonly undecided = false,
  ) {}
}

export const TOKEN = new CelError('it depends on a token', true);

/** A value of a type that JavaScript lacks, such as a duration or a quantity. */
export class Tagged<T = unknown> {
  constructor(
    readonly type: string,
    readonly value: T,
    /** The same exactly for equal values of this type. */
    readonly identity: unknown = value,
  ) {}
}

export class Optional {
  constructor(readonly value?: CelValue) {}
}

/** A map, or an object of the schema. */
export interface CelMap {
  /** Undefined where there is no such key. */
  get(key: CelValue): CelValue | undefined;
  has(key: CelValue): boolean;
  keys(): CelValue[];
  /** By the names that the object has, which for a field may differ from the name in a rule. */
  entries(): Map<CelValue, CelValue>;
}

/** A list of a set or map type compares without regard to order. */
export type CelList = readonly CelValue[] & { readonly listType?: 'set' | 'map' };

/** An int is a bigint, and a double is a number. */
export type CelValue =
  null | boolean | bigint | number | string | Uint8Array | CelList | CelMap | Tagged | Optional | CelError;

export function known<T extends CelValue | undefined>(value: T): T {
  if (value instanceof CelError) throw value;
  return value;
}

export const isList = (value: CelValue): value is CelList => Array.isArray(value);

export const isCelMap = (value: CelValue): value is CelMap =>
  typeof value === 'object' && value !== null && 'has' in value;

export function mapOf(pairs: Iterable<readonly [CelValue, CelValue]>): CelMap {
  const entries = new Map(pairs);
  const plain = (key: CelValue): CelValue => (key instanceof Tagged && key.type === 'uint' ? numeric(key) : key) ?? key;
  const byKey = new Map([...entries].map(([key, value]) => [plain(key), value]));
  return {
    get: (key) => byKey.get(plain(key)),
    has: (key) => byKey.has(plain(key)),
    keys: () => [...entries.keys()],
    entries: () => byKey,
  };
}

const PRIMITIVES: Readonly<Record<string, string>> = {
  boolean: 'bool',
  bigint: 'int',
  number: 'double',
  string: 'string',
};

export function typeNameOf(value: CelValue): string {
  if (typeof value !== 'object') return PRIMITIVES[typeof value] ?? 'dyn';
  if (known(value) === null) return 'null_type';
  if (value instanceof Tagged) return value.type;
  if (value instanceof Optional) return 'optional';
  if (value instanceof Uint8Array) return 'bytes';
  return isList(value) ? 'list' : 'map';
}

function numeric(value: CelValue): bigint | number | undefined {
  if (typeof value === 'bigint' || typeof value === 'number') return value;
  return value instanceof Tagged && value.type === 'uint' ? (value.value as bigint) : undefined;
}

export const order = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

/** Negative, zero or positive. */
export function compare(a: CelValue, b: CelValue): number {
  const [x, y] = [numeric(known(a)), numeric(known(b))];
  if (x !== undefined && y !== undefined) {
    if (Number.isNaN(x) || Number.isNaN(y)) throw new CelError('NaN has no order');
    return order(x, y);
  }
  if (typeNameOf(a) === typeNameOf(b)) {
    if (typeof a === 'boolean') return order<unknown>(a, b);
    if (typeof a === 'string' || a instanceof Uint8Array) {
      return Buffer.compare(Buffer.from(a), Buffer.from(b as string | Uint8Array));
    }
    if (a instanceof Tagged && /^(duration|timestamp)$/.test(a.type)) return order(a.value, (b as Tagged).value);
  }
  throw new CelError(`it compares ${typeNameOf(a)} with ${typeNameOf(b)}`);
}

/** CEL's logic: one item that gives `decisive` is the result, even if others fail. Undecided outranks an error. */
export function shortCircuit<T>(items: Iterable<T>, decisive: boolean, test: (item: T) => CelValue): boolean {
  let failure: CelError | undefined;
  for (const item of items) {
    try {
      const result = test(item);
      if (result === decisive) return decisive;
      if (typeof result !== 'boolean') throw new CelError(`it takes ${typeNameOf(result)} for a bool`);
    } catch (thrown) {
      if (!(thrown instanceof CelError)) throw thrown;
      if (!failure?.undecided) failure = thrown;
    }
  }
  if (failure !== undefined) throw failure;
  return !decisive;
}

export function contains(list: CelList, wanted: CelValue): boolean {
  return shortCircuit(list, true, (item) => equal(wanted, item));
}

function equalLists(a: CelList, b: CelList): boolean {
  if (a.length !== b.length) return false;
  if (a.listType !== undefined) return shortCircuit(b, false, (item) => contains(a, item));
  return shortCircuit(a.keys(), false, (index) => equal(a[index] ?? null, b[index] ?? null));
}

function equalMaps(a: CelMap, b: CelMap): boolean {
  const [left, right] = [a.entries(), b.entries()];
  return shortCircuit(new Set([...left.keys(), ...right.keys()]), false, (key) => {
    const [x, y] = [known(left.get(key)), known(right.get(key))];
    return x !== undefined && y !== undefined && equal(x, y);
  });
}

export function equal(a: CelValue, b: CelValue): boolean {
  const [x, y] = [numeric(known(a)), numeric(known(b))];
  if (x !== undefined && y !== undefined) return x <= y && x >= y;
  if (typeof a !== 'object' || a === null) return a === b;
  if (typeNameOf(a) !== typeNameOf(b)) return false;
  if (a instanceof Tagged) return a.identity === (b as Tagged).identity;
  if (a instanceof Uint8Array) return compare(a, b) === 0;
  if (a instanceof Optional) {
    const { value } = b as Optional;
    return a.value === undefined || value === undefined ? a.value === value : equal(a.value, value);
  }
  return isList(a) ? equalLists(a, b as CelList) : equalMaps(a as CelMap, b as CelMap);
}

export function checkedInt(value: bigint): bigint {
  if (BigInt.asIntN(64, value) !== value) throw new CelError('a number overflows');
  return value;
}

/** The result of parsing `text`, or a failure that names what it should have been. */
export function parsed<T>(result: T | undefined, text: string, what: string): T {
  if (result === undefined) throw new CelError(`${quote(text)} is not ${what}`);
  return result;
}
