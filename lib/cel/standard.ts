import { once, oncePer } from '../core/once';
import { SECOND } from '../schema/formats/go-time';
import type { Implementation } from './library';
import { CelError, type CelValue, isCelMap, isList, known, Tagged } from './values';

/** It takes longer to load than most stacks take to check, so the commonest functions do without it. */
const engine = once(() => {
  const cel = require('@bufbuild/cel') as typeof import('@bufbuild/cel');
  const { strings } = require('@bufbuild/cel/ext') as typeof import('@bufbuild/cel/ext');
  return { cel, environment: cel.celEnv({ funcs: strings }) };
});

type Foreign = import('@bufbuild/cel').CelValue;

const UNSUPPORTED = new CelError('it uses a function in a way that is not evaluated offline', true);

const planOf = oncePer((expression: string) => engine().cel.plan(engine().environment, engine().cel.parse(expression)));

function invoke(expression: string, [a = null, b = null]: readonly Foreign[]): Foreign {
  const { cel } = engine();
  const result = planOf(expression)({ a, b });
  // Time zones and format verbs are where implementations differ.
  if (cel.isCelError(result)) throw new CelError(result.message, /^a\.(get|format)/.test(expression));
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
  return invoke(`${value.type}(a)`, [value.type === 'duration' ? `${value.value}ns` : timestampText(value.value)]);
}

function fromForeign(value: Foreign): CelValue {
  const { cel } = engine();
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return value;
  if (cel.isCelList(value)) return [...value].map(fromForeign);
  if (cel.isCelUint(value)) return new Tagged('uint', value.value);
  throw UNSUPPORTED;
}

/** Has @bufbuild/cel evaluate an expression over `a` and `b`, the arguments: its standard library and strings. */
export function standard(expression: string): Implementation {
  return (...args: CelValue[]) => fromForeign(invoke(expression, args.map(toForeign)));
}
