import { REQUEST_BYTES } from '../core/limits';
import { runeCount } from '../schema/constraints';
import type { CustomSchema } from '../schema/crd/custom-schema';
import type { Program } from './program';
import type { Call, Expr, Loop } from './syntax';
import { type CelType, fieldType, typeOfSchema } from './types';

const LEAST_BYTES: Readonly<Record<string, number>> = { bool: 4, int: 1, double: 1, dyn: 1, duration: 3 };

function leastBytes({ name, schema }: CelType): number {
  if (name === 'timestamp') return schema?.format === 'date' ? 12 : 21;
  if (name !== 'object') return LEAST_BYTES[name] ?? 2;
  return Object.entries(schema?.properties ?? {}).reduce((total, [key, property]) => {
    const type = schema?.required?.includes(key) && property.default === undefined && typeOfSchema(property);
    return type ? total + Buffer.byteLength(key) + leastBytes(type) + 4 : total;
  }, 2);
}

/** How many such values a request can hold. */
export function mostInRequest(schema: CustomSchema): number {
  const type = typeOfSchema(schema);
  return type === undefined ? 0 : Math.floor(REQUEST_BYTES / (leastBytes(type) + 1));
}

function greatestSize({ name, params, schema }: CelType): number {
  const inner = params.at(-1);
  const room = REQUEST_BYTES - 2;
  if (schema === undefined) return 0;
  if (name === 'list' && inner) return Number(schema.maxItems ?? Math.floor(room / (leastBytes(inner) + 1)));
  if (name === 'map' && inner) return Number(schema.maxProperties ?? Math.floor(room / (leastBytes(inner) + 6)));
  if (name !== 'string' && name !== 'bytes' && name !== 'dyn') return 0;
  if (schema.maxLength !== undefined) return Math.min(room, Number(schema.maxLength) * (name === 'bytes' ? 1 : 4));
  if (!schema.enum?.length) return room;
  return schema.enum.reduce((most: number, word) => Math.max(most, typeof word === 'string' ? word.length : 0), 0);
}

interface Estimate {
  readonly cost: number;
  /** Of a string, list or map. 0 where it can't be told. */
  readonly size: number;
  /** Set where the value is a part of `self`, whose schema bounds its own parts. */
  readonly part?: CelType;
}

/** The variables, each with the part of `self` that it stands for, if any. */
type Scope = ReadonlyMap<string, CelType | undefined>;

const UNBOUNDED = Number.MAX_SAFE_INTEGER;
const NOTHING: Estimate = { cost: 0, size: 0 };
const partOf = (cost: number, part: CelType | undefined): Estimate => ({
  cost,
  size: part === undefined ? 0 : Math.max(0, greatestSize(part)),
  part,
});
const traversal = (size: number): number => Math.ceil(size / 10);

/** What each round of a macro costs beside its own expressions. */
const ROUND: Readonly<Record<string, number>> = { all: 3, exists: 4, filter: 13, map: 12 };

/** The cost and result size of a function, by the sizes of its first two arguments. */
function ofFunction(name: string, types: readonly string[], a: number, b: number): Estimate {
  const textual = types[0] === 'string';
  if (name === '==' || name === '!=') return { cost: traversal(Math.min(a, b)), size: 0 };
  if (name === 'in') return { cost: types[1] === 'list' ? b : 1, size: 0 };
  if (name === '+') return { cost: textual ? traversal(a + b) : 1, size: a + b };
  if (/^[<>]/.test(name)) return { cost: textual ? traversal(Math.min(a, b)) : 1, size: 0 };
  if (/^(starts|ends)With$/.test(name)) return { cost: traversal(b), size: 0 };
  if (name === 'contains') return { cost: traversal(a) * traversal(b), size: 0 };
  if (/^(matches|find|findAll)$/.test(name)) return { cost: traversal(a + 1) * Math.ceil(b / 4), size: 0 };
  if (/^(lowerAscii|upperAscii|substring|trim)$/.test(name)) return { cost: traversal(a), size: a };
  if (name === 'split' || name === 'replace') {
    return { cost: traversal(2 * a), size: name === 'split' && types.length === 2 ? a : 0 };
  }
  if (/^(url|cidr|ip|isIP|isCIDR|quantity|isQuantity|semver|isSemver|indexOf|lastIndexOf)$/.test(name)) {
    return { cost: traversal(a), size: 0 };
  }
  if (name.startsWith('sets.')) return { cost: a * b, size: 0 };
  return { cost: /^(size|!|\[\]|[-*/%])$/.test(name) ? 1 : 0, size: 0 };
}

class Estimator {
  /** How often each variable has been read so far. */
  private readonly reads = new Map<string, number>();

  constructor(private readonly types: Program['types']) {}

  estimate(expr: Expr | undefined, scope: Scope): Estimate {
    if (expr === undefined) return NOTHING;
    switch (expr.kind) {
      case 'literal':
        return { cost: 0, size: typeof expr.value === 'string' ? runeCount(expr.value) : 1 };
      case 'name':
        this.reads.set(expr.name, (this.reads.get(expr.name) ?? 0) + 1);
        return partOf(1, scope.get(expr.name));
      case 'select': {
        const { cost, part } = this.estimate(expr.operand, scope);
        if (expr.mode !== 'plain' || part?.name !== 'object') return { cost, size: 0 };
        return partOf(cost + 1, fieldType(part, expr.field));
      }
      case 'call':
        return this.call(expr, scope);
      case 'loop':
        return this.loop(expr, scope);
      default: {
        const cost = expr.entries.reduce((total, { value }) => total + this.estimate(value, scope).cost, 10);
        return { cost, size: expr.entries.length };
      }
    }
  }

  private call({ name, method, args }: Call, scope: Scope): Estimate {
    const estimates = args.map((arg) => this.estimate(arg, scope));
    const [a = NOTHING, b = NOTHING, c = NOTHING] = estimates;
    if (name === '?:') return { cost: a.cost + Math.max(b.cost, c.cost), size: Math.max(b.size, c.size) };
    const cost = estimates.reduce((total, each) => total + each.cost, 0);
    if (name === '[]') return { ...partOf(cost + 1, a.part?.params.at(-1)), size: 0 };
    if (name === 'matches' && !method) return { cost, size: 0 };
    const types = args.map((arg) => this.types.get(arg)?.name ?? 'dyn');
    if (name === '+' && args.some((arg) => this.isIntegerAsString(arg))) return { cost: UNBOUNDED, size: 0 };
    const own = ofFunction(name, types, a.size, b.size);
    return { cost: cost + own.cost, size: own.size };
  }

  /** The server knows no bound on the length of `string(1)`. */
  private isIntegerAsString(expr: Expr): boolean {
    if (expr.kind !== 'call' || expr.name !== 'string') return false;
    return expr.args.every((arg) => this.types.get(arg)?.name === 'int');
  }

  private loop(loop: Loop, outer: Scope): Estimate {
    const { macro, variables } = loop;
    const range = this.estimate(loop.range, outer);
    const scope = new Map(outer);
    for (const variable of variables) scope.set(variable, undefined);
    if (range.part?.name === 'list') scope.set(variables.at(-1) ?? '', range.part.params[0]);

    const origin = originOf(loop.range);
    const before = this.reads.get(origin);
    const body = this.estimate(loop.condition, scope).cost + this.estimate(loop.result, scope).cost;
    // The server can lose track of the range's size where the body reads the same outer loop's variable.
    const mistaken = origin !== 'self' && origin !== 'oldSelf' && this.reads.get(origin) !== before;
    const rounds = mistaken || macro.startsWith('opt') ? 0 : range.size;
    const size = macro === 'filter' || macro === 'map' ? rounds : 0;
    return { cost: range.cost + 1 + rounds * (body + (ROUND[macro] ?? 2)), size };
  }
}

function originOf(expr: Expr | undefined): string {
  if (expr?.kind === 'select') return originOf(expr.operand);
  if (expr?.kind === 'call' && expr.name === '[]') return originOf(expr.args[0]);
  return expr?.kind === 'name' ? expr.name : '';
}

/** A lower bound on the server's estimate of one evaluation at its worst. */
export function leastEstimatedCost({ expr, types }: Program, schema: CustomSchema): number {
  const self = typeOfSchema(schema);
  return new Estimator(types).estimate(expr, new Map(Object.entries({ self, oldSelf: self }))).cost;
}
