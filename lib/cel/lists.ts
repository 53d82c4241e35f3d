import type { Functions } from './library';
import { LAZY } from './operators';
import {
  type CelList,
  type CelValue,
  checkedInt,
  compare,
  contains,
  equal,
  CelError,
  isCelMap,
  isList,
  known,
  Optional,
  shortCircuit,
  Tagged,
} from './values';

const ORDERED = 'list<int|uint|double|bool|string|bytes|duration|timestamp>';
const LONGEST_RANGE = 1_000_000n;

function extreme(list: CelList, sign: number): CelValue {
  if (list.length === 0) throw new CelError('it takes the least or greatest of an empty list');
  return list.reduce((best, item) => (sign * compare(item, best) > 0 ? item : best));
}

function sum(list: CelList): CelValue {
  const [first] = list;
  if (typeof first === 'number') return (list as number[]).reduce((a, b) => a + b);
  if (!(first instanceof Tagged)) return checkedInt((list as bigint[]).reduce((a, b) => a + b, 0n));
  const total = (list as Tagged<bigint>[]).reduce((a, { value }) => a + value, 0n);
  return new Tagged(first.type, total);
}

const containsAll = (list: CelList, items: CelList): boolean =>
  shortCircuit(items, false, (item) => contains(list, item));

export const LISTS: Functions = {
  [`${ORDERED}.isSorted() bool`]: (list: CelList) => list.every((item, at) => compare(list[at - 1] ?? item, item) <= 0),
  [`${ORDERED}.min() $`]: (list: CelList) => extreme(list, -1),
  [`${ORDERED}.max() $`]: (list: CelList) => extreme(list, 1),
  'list<int|uint|double|duration>.sum() $': (list: CelList) =>
    // The zero of an empty list has a type that only the checker knows.
    list.length === 0 ? new CelError('it sums an empty list', true) : sum(list),
  'list<A>.indexOf(A) int': (list: CelList, wanted: CelValue) => BigInt(list.findIndex((item) => equal(item, wanted))),
  'list<A>.lastIndexOf(A) int': (list: CelList, wanted: CelValue) =>
    BigInt(list.findLastIndex((item) => equal(item, wanted))),
  'sets::contains(list<A>, list<A>) bool': containsAll,
  'sets::equivalent(list<A>, list<A>) bool': (a: CelList, b: CelList) => containsAll(a, b) && containsAll(b, a),
  'sets::intersects(list<A>, list<A>) bool': (a: CelList, b: CelList) =>
    shortCircuit(a, true, (item) => contains(b, item)),
};

function flatten(list: CelList, depth = 1n): CelList {
  if (depth < 0n) throw new CelError('it flattens to a negative depth');
  return list.flatMap((item) => (isList(known(item)) && depth > 0n ? flatten(item as CelList, depth - 1n) : [item]));
}

export const LIST_EXTENSIONS: Functions = {
  'list<A>.slice(int, int) list<A>': (list: CelList, start: bigint, end: bigint) => {
    if (start < 0n || start > end || end > list.length) throw new CelError('it slices beyond a list');
    return list.slice(Number(start), Number(end));
  },
  'list.flatten() list': flatten,
  'list.flatten(int) list': flatten,
  'list<A>.reverse() list<A>': (list: CelList) => list.toReversed(),
  'list<A>.distinct() list<A>': (list: CelList) => list.filter((item, at) => !contains(list.slice(0, at), item)),
  [`${ORDERED}.sort() list<$>`]: (list: CelList) => list.toSorted(compare),
  'lists::range(int) list<int>': (length: bigint) =>
    length > LONGEST_RANGE
      ? new CelError('it builds too long a list', true)
      : Array.from({ length: Number(length) }, (_, index) => BigInt(index)),
};

function isZero(value: CelValue): boolean {
  if (isCelMap(value)) return value.keys().length === 0;
  if (isList(value) || value instanceof Uint8Array) return value.length === 0;
  return value instanceof Tagged ? value.value === 0n && value.type !== 'timestamp' : !value;
}

const unwrap = (list: readonly Optional[]): CelList =>
  list.flatMap(({ value }) => (value === undefined ? [] : [value]));

export const OPTIONALS: Functions = {
  'optional::of(A) optional<A>': (value: CelValue) => new Optional(value),
  'optional::ofNonZeroValue(A) optional<A>': (value: CelValue) => new Optional(isZero(value) ? undefined : value),
  'optional::none() optional<A>': () => new Optional(),
  'optional::unwrap(list<optional<A>>) list<A>': unwrap,
  'list<optional<A>>.unwrapOpt() list<A>': unwrap,
  'list<A>.first() optional<A>': (list: CelList) => new Optional(list[0]),
  'list<A>.last() optional<A>': (list: CelList) => new Optional(list.at(-1)),
  'optional<A>.hasValue() bool': ({ value }: Optional) => value !== undefined,
  'optional<A>.value() A': ({ value }: Optional) =>
    value === undefined ? new CelError('it takes the value of an optional that has none') : value,
  'optional<A>.or(optional<A>) optional<A>': LAZY,
  'optional<A>.orValue(A) A': LAZY,
};
