import { quote } from '../core/value';
import { runeCount } from '../schema/constraints';
import type { Functions, Implementation } from './library';
import { standard } from './standard';
import {
  type CelList,
  type CelMap,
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
  Tagged,
  typeNameOf,
} from './values';

const ORDERINGS: Readonly<Record<string, (order: number) => boolean>> = {
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

const comparisons = Object.entries(ORDERINGS).flatMap(([sign, holds]) =>
  [
    'int|uint|double, int',
    'int|uint|double, uint',
    'int|uint|double, double',
    'bool|string|bytes|duration|timestamp, $',
  ].map((types): [string, Implementation] => [
    `${sign}(${types}) bool`,
    (a: CelValue, b: CelValue) => holds(compare(a, b)),
  ]),
);

function concatenate(a: CelList, b: CelList): CelValue {
  if (a.listType === undefined) return [...a, ...b];
  if (a.listType === 'map') throw new CelError('it merges lists by their keys', true);
  const union = [...a];
  for (const item of b) if (!contains(union, item)) union.push(item);
  return Object.assign(union, { listType: a.listType });
}

function find(owner: CelValue, key: CelValue): CelValue | undefined {
  if (isCelMap(known(owner))) return (owner as CelMap).has(key) ? (owner as CelMap).get(key) : undefined;
  if (isList(owner) && typeof key === 'bigint') return owner[Number(key)];
  throw new CelError(`it indexes ${typeNameOf(owner)} by ${typeNameOf(key)}`, true);
}

function optionalIndex(owner: CelValue, key: CelValue): Optional {
  const inner = owner instanceof Optional ? owner.value : owner;
  return new Optional(inner === undefined ? undefined : find(inner, key));
}

function index(owner: CelValue, key: CelValue): CelValue {
  const value = find(owner, key);
  if (value !== undefined) return value;
  throw new CelError(`it reads the item ${typeof key === 'object' ? 'at a key' : quote(key)}, which is not there`);
}

/** The evaluator handles these itself, since they leave arguments unevaluated. */
export const LAZY: Implementation = () => null;

const size = (value: string | Uint8Array | CelList | CelMap): bigint =>
  BigInt(typeof value === 'string' ? runeCount(value) : 'length' in value ? value.length : value.keys().length);

const integer = (operate: (a: bigint, b: bigint) => bigint, divides = false): Implementation => {
  return (a: bigint, b: bigint) => {
    if (divides && b === 0n) throw new CelError('it divides by zero');
    return checkedInt(operate(a, b));
  };
};

export const OPERATORS: Functions = {
  ...Object.fromEntries(comparisons),
  '?:(bool, A, A) A': LAZY,
  '!(bool) bool': (value: boolean) => !value,
  '==(A, A) bool': equal,
  '!=(A, A) bool': (a: CelValue, b: CelValue) => !equal(a, b),
  'in(A, list<A>) bool': (item: CelValue, list: CelList) => contains(list, item),
  'in(A, map<A,B>) bool': (key: CelValue, map: CelMap) => map.has(key),

  '[](list<A>, int) A': index,
  '[](map<A,B>, A) B': index,
  '[](optional<list<A>>, int) optional<A>': optionalIndex,
  '[](optional<map<A,B>>, A) optional<B>': optionalIndex,
  '[?](list<A>, int) optional<A>': optionalIndex,
  '[?](map<A,B>, A) optional<B>': optionalIndex,
  '[?](optional<list<A>>, int) optional<A>': optionalIndex,
  '[?](optional<map<A,B>>, A) optional<B>': optionalIndex,

  '+(int, int) int': integer((a, b) => a + b),
  '-(int, int) int': integer((a, b) => a - b),
  '*(int, int) int': integer((a, b) => a * b),
  '/(int, int) int': integer((a, b) => a / b, true),
  '%(int, int) int': integer((a, b) => a % b, true),
  '+(string, string) string': (a: string, b: string) => a + b,
  '+(list<A>, list<A>) list<A>': concatenate,
  '+(uint|double|bytes, $) $': standard('a + b'),
  '-(uint|double, $) $': standard('a - b'),
  '*(uint|double, $) $': standard('a * b'),
  '/(uint|double, $) $': standard('a / b'),
  '%(uint, uint) uint': standard('a % b'),
  '-(int|double) $': standard('-a'),

  'size(string|bytes|list|map) int': size,
  'string|bytes|list|map.size() int': size,
};

function typeOf(value: CelValue): CelValue {
  // An object of the schema is held as a map, and has a type of its own.
  if (isCelMap(value)) throw new CelError('it asks for the type of an object', true);
  return new Tagged('type', typeNameOf(value));
}

const same = (value: CelValue): CelValue => value;

export const CONVERSIONS: Functions = {
  'dyn(A) dyn': same,
  'type(A) type': typeOf,
  'int(int) int': same,
  'int(string) int': (text: string) => {
    if (!/^[+-]?\d{1,400}$/.test(text)) throw new CelError(`${quote(text)} is not an integer`);
    return checkedInt(BigInt(text));
  },
  'int(uint|double|timestamp) int': standard('int(a)'),
  'int(duration) int': ({ value }: Tagged<bigint>) => value,
  'uint(int|uint|double|string) uint': standard('uint(a)'),
  'double(int|uint|double) double': standard('double(a)'),
  'double(string) double': (text: string) => {
    if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text))) return Number(text);
    throw new CelError(`${quote(text)} is not a number`, /^[+-]?(inf|nan|0x)/i.test(text));
  },
  'bool(bool|string) bool': standard('bool(a)'),
  'bytes(bytes|string) bytes': standard('bytes(a)'),
  'string(string|int|bool) string': (value: string | bigint | boolean) => String(value),
  'string(uint|double|bytes|duration|timestamp) string': standard('string(a)'),
};
