import { once } from '../../core/once';
import { SECOND } from '../go-time';
import type { Implementation } from './library';
import { type CelValue, Failure, isCelMap, isList, known, Tagged } from './values';

/** It takes longer to load than most stacks take to check, so the commonest functions do without it. */
const engine = once(() => {
  const cel = require('@bufbuild/cel') as typeof import('@bufbuild/cel');
  const { strings } = require('@bufbuild/cel/ext') as typeof import('@bufbuild/cel/ext');
  return { cel, functions: cel.celEnv({ funcs: strings }).funcs };
});

type Foreign = import('@bufbuild/cel').CelValue;

const UNSUPPORTED = new Failure('it uses a function in a way that is not evaluated offline', true);

function invoke(name: string, target: Foreign | undefined, args: Foreign[]): Foreign {
  const { cel, functions } = engine();
  const result = functions.find(name)?.call(0, target, args);
  if (result === undefined) throw UNSUPPORTED;
  // Time zones and format verbs are where implementations differ.
  if (cel.isCelError(result)) throw new Failure(`${name}: ${result.message}`, /^(get|format)/.test(name));
  return result;
}

function timestampText(nanos: bigint): string {
  const fraction = ((nanos % SECOND) + SECOND) % SECOND;
  const whole = new Date(Number((nanos - fraction) / 1_000_000n)).toISOString().slice(0, -4);
  return `${whole}${String(fraction).padStart(9, '0')}Z`;
}

function toForeign(value: CelValue): Foreign {
  const { cel } = engine();
  if (typeof value !== 'object' || known(value) === null || value instanceof Uint8Array) return value as Foreign;
  if (isList(value)) return cel.celList(value.map(toForeign));
  if (isCelMap(value) || !(value instanceof Tagged) || typeof value.value !== 'bigint') throw UNSUPPORTED;
  if (value.type === 'uint') return cel.celUint(value.value);
  return invoke(value.type, undefined, [value.type === 'duration' ? `${value.value}ns` : timestampText(value.value)]);
}

function fromForeign(value: Foreign): CelValue {
  const { cel } = engine();
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return value;
  if (cel.isCelList(value)) return [...value].map(fromForeign);
  if (cel.isCelUint(value)) return new Tagged('uint', value.value);
  throw UNSUPPORTED;
}

/** A function or operator of CEL's standard library or its string extension, as @bufbuild/cel has it. */
export function standard(name: string): Implementation {
  return (...args: CelValue[]) => fromForeign(invoke(name, undefined, args.map(toForeign)));
}

export function standardMethod(name: string): Implementation {
  return (target: CelValue, ...args: CelValue[]) => fromForeign(invoke(name, toForeign(target), args.map(toForeign)));
}
