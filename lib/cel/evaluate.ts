import { TYPE_NAMES } from './check';
import type { Library } from './library';
import type { Aggregate, Call, Expr, Loop, Select } from './syntax';
import { type CelType, isVariable } from './types';
import {
  type CelList,
  type CelValue,
  compare,
  CelError,
  isCelMap,
  isList,
  known,
  mapOf,
  Optional,
  shortCircuit,
  Tagged,
  typeNameOf,
} from './values';

/** The work left for the rules of one object, so that no rule can make synth hang. */
export interface Budget {
  steps: number;
}

/** Thrown past the logic that would absorb a CelError and go on. */
export class OutOfBudget extends Error {}

export interface Variables {
  readonly name: string;
  readonly value: CelValue;
  readonly outer?: Variables;
}

function accepts(parameter: CelType, value: CelValue): boolean {
  if (isVariable(parameter) || parameter.name === 'dyn') return true;
  if (parameter.name !== typeNameOf(value)) return false;
  const [item] = parameter.params;
  return item === undefined || !isList(value) || isVariable(item) || value.every((each) => accepts(item, each));
}

const lengthOf = (value: CelValue): number =>
  isList(value) ? value.length : typeof value === 'string' || value instanceof Uint8Array ? value.length / 50 : 0;

function asOptional(value: CelValue): Optional {
  if (value instanceof Optional) return value;
  throw new CelError(`it takes ${typeNameOf(value)} for an optional`);
}

function asBool(value: CelValue): boolean {
  return shortCircuit([value], true, (each) => each);
}

function uniqueMap(pairs: readonly (readonly [CelValue, CelValue])[]): CelValue {
  const map = mapOf(pairs);
  if (map.entries().size < pairs.length) throw new CelError('a map has a key twice', true);
  return map;
}

/** Evaluates checked expressions. An expression that has no value throws a CelError. */
export class Evaluator {
  constructor(
    private readonly library: Library,
    private readonly budget: Budget,
  ) {}

  evaluate(expr: Expr, variables: Variables): CelValue {
    this.spend(1);
    switch (expr.kind) {
      case 'literal':
        return expr.value;
      case 'name':
        return known(lookUp(expr.name, variables));
      case 'select':
        return known(select(this.evaluate(expr.operand, variables), expr));
      case 'call':
        return known(this.call(expr, variables));
      case 'loop':
        return this.loop(expr, variables);
      default:
        return this.aggregate(expr, variables);
    }
  }

  private spend(steps: number): void {
    if ((this.budget.steps -= steps) < 0) throw new OutOfBudget();
  }

  private call({ name, method, args }: Call, variables: Variables): CelValue {
    const value = (arg: Expr | undefined): CelValue => (arg === undefined ? null : this.evaluate(arg, variables));
    if (name === '&&' || name === '||') return shortCircuit(args, name === '||', value);
    if (name === '?:') return value(args[asBool(value(args[0])) ? 1 : 2]);
    if (name === 'or' || name === 'orValue') {
      const first = asOptional(value(args[0]));
      return first.value === undefined ? value(args[1]) : name === 'or' ? first : first.value;
    }
    const values = args.map(value);
    const overload = this.library
      .overloads(name)
      .find(
        ({ method: isMethod, parameters }) =>
          isMethod === method &&
          parameters.length === values.length &&
          parameters.every((parameter, index) => accepts(parameter, values[index] ?? null)),
      );
    if (overload === undefined) throw new CelError(`${name} does not apply to (${values.map(typeNameOf).join(', ')})`);
    if (name !== 'size' && name !== '[]') this.spend(workOf(name, values));
    return overload.run(...(values as never[]));
  }

  private aggregate({ kind, entries }: Aggregate, variables: Variables): CelValue {
    const pairs = entries.flatMap(({ key, value, optional }): [CelValue, CelValue][] => {
      const given = this.evaluate(value, variables);
      const item = optional ? asOptional(given).value : given;
      return item === undefined ? [] : [[key === undefined ? null : this.evaluate(key, variables), item]];
    });
    return kind === 'list' ? pairs.map(([, item]) => item) : uniqueMap(pairs);
  }

  private loop({ macro, range, variables: names, condition, result }: Loop, outer: Variables): CelValue {
    const over = this.evaluate(range, outer);
    const [first = '', second] = names;
    const give = (scope: Variables): CelValue => (result === undefined ? scope.value : this.evaluate(result, scope));
    if (macro.startsWith('opt')) {
      const { value } = asOptional(over);
      if (value === undefined) return over;
      const given = give({ name: first, value, outer });
      return macro === 'optMap' ? new Optional(given) : given;
    }
    const scopes = pairsOf(over).map(([key, value]): Variables => {
      if (second === undefined) return { name: first, value: isList(over) ? value : key, outer };
      return { name: second, value, outer: { name: first, value: key, outer } };
    });
    this.spend(scopes.length / 10);
    const holds = (scope: Variables): CelValue => (condition === undefined ? true : this.evaluate(condition, scope));
    if (macro === 'all' || macro === 'exists') return shortCircuit(scopes, macro === 'exists', holds);
    const chosen = scopes.filter((scope) => asBool(holds(scope)));
    if (macro.startsWith('exists')) return chosen.length === 1;
    if (macro === 'transformMap') return mapOf(chosen.map((scope) => [scope.outer?.value ?? null, give(scope)]));
    if (macro === 'transformMapEntry') return uniqueMap(chosen.flatMap((scope) => pairsOf(give(scope))));
    if (macro !== 'sortBy') return chosen.map(give);
    const keyed = chosen.map((scope) => ({ key: give(scope), item: scope.value }));
    return keyed.sort((a, b) => compare(a.key, b.key)).map(({ item }) => item);
  }
}

/** An upper bound: functions of two lists, and some of one, compare every pair of items. */
function workOf(name: string, [a = null, b = a]: CelList): number {
  const pairwise =
    /^(sets\.|distinct$|replace$|join$)/.test(name) || (isList(a) && a.listType !== undefined && isList(b));
  return lengthOf(a) + lengthOf(b) + (pairwise ? lengthOf(a) * lengthOf(b) : 0);
}

function pairsOf(over: CelValue): [CelValue, CelValue][] {
  if (isList(over)) return over.map((item, index) => [BigInt(index), item]);
  if (isCelMap(over)) return over.keys().map((key) => [key, over.get(key) ?? null]);
  throw new CelError(`it loops over ${typeNameOf(over)}`);
}

function lookUp(name: string, variables: Variables): CelValue {
  for (let scope: Variables | undefined = variables; scope !== undefined; scope = scope.outer) {
    if (scope.name === name) return scope.value;
  }
  return TYPE_NAMES.test(name) ? new Tagged('type', name) : new CelError(`${name} is not known offline`, true);
}

function select(operand: CelValue, { field, mode }: Select): CelValue {
  const optional = operand instanceof Optional;
  const owner = optional ? known(operand.value) : operand;
  if (owner === undefined) return mode === 'test' ? false : operand;
  if (!isCelMap(owner)) {
    if (mode === 'test') return false;
    if (mode === 'optional' || optional) return new Optional();
    throw new CelError(`it reads the field ${field} of ${typeNameOf(owner)}`);
  }
  if (mode === 'test') return owner.has(field);
  if (mode === 'optional' || optional) return new Optional(owner.has(field) ? owner.get(field) : undefined);
  const value = owner.get(field);
  if (value === undefined) throw new CelError(`it reads ${field}, which is not set`);
  return value;
}
