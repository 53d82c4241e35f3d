import { nearest } from '../core/suggest';
import { CEL_SINCE } from '../kubernetes/versions';
import { NEWEST_MINOR } from '../schema/builtin';
import { parseGoDuration, parseTimestamp } from '../schema/formats/go-time';
import { isValidPattern } from '../schema/formats/pattern';
import type { Library } from './library';
import type { Aggregate, Call, Expr, Loop, Select } from './syntax';
import { BOOL, type CelType, celType, describeType, DYN, fieldType, fits, INT, join, substitute } from './types';
import { CelError, typeNameOf } from './values';

export const TYPE_NAMES = /^(bool|int|uint|double|string|bytes|list|map|null_type|type)$/;

/** Functions whose argument the server parses along with the rule, if it is a literal. */
const LITERAL_TESTS = new Map<string, (text: string) => boolean>([
  ['matches', isValidPattern],
  ['find', isValidPattern],
  ['findAll', isValidPattern],
  ['duration', (text) => parseGoDuration(text) !== undefined],
  ['timestamp', (text) => parseTimestamp(text) !== undefined],
]);

type Scope = ReadonlyMap<string, CelType>;

function didYouMean(name: string, candidates: Iterable<string>): string {
  const meant = nearest(name, candidates);
  return meant === undefined ? '' : ` (did you mean ${meant}?)`;
}

/** `google.protobuf.Duration` and the like, which read as fields of a variable. */
function isQualifiedType(expr: Expr, scope: Scope): boolean {
  if (expr.kind === 'select') return isQualifiedType(expr.operand, scope);
  return expr.kind === 'name' && /^(google|net|kubernetes|optional_type)$/.test(expr.name) && !scope.has(expr.name);
}

/** Finds what the server's type checker would refuse. Where it can't tell a type it takes `dyn`, which fits all. */
export class Checker {
  readonly types = new Map<Expr, CelType>();
  usesOldSelf = false;
  /** The arguments of `format` may be a list of mixed types. */
  private formatting = 0;

  constructor(
    private readonly library: Library,
    private readonly minor: number,
  ) {}

  check(expr: Expr, scope: Scope): CelType {
    const type = this.infer(expr, scope);
    this.types.set(expr, type);
    return type;
  }

  private infer(expr: Expr, scope: Scope): CelType {
    if (isQualifiedType(expr, scope)) return DYN;
    switch (expr.kind) {
      case 'literal':
        return celType(typeNameOf(expr.value));
      case 'name':
        return this.name(expr.name, scope);
      case 'select':
        return this.select(expr, scope);
      case 'call':
        return this.call(expr, scope);
      case 'loop':
        return this.loop(expr, scope);
      default:
        return this.aggregate(expr, scope);
    }
  }

  private name(name: string, scope: Scope): CelType {
    if (name === 'oldSelf') this.usesOldSelf = true;
    const type = scope.get(name) ?? (TYPE_NAMES.test(name) ? celType('type') : undefined);
    if (type === undefined) throw new CelError(`there is no variable ${name}${didYouMean(name, scope.keys())}`);
    return type;
  }

  private select({ operand, field, mode }: Select, scope: Scope): CelType {
    const outer = this.check(operand, scope);
    const owner = outer.name === 'optional' ? (outer.params[0] ?? DYN) : outer;
    const type = owner.name === 'object' ? fieldType(owner, field) : owner.name === 'dyn' ? DYN : owner.params[1];
    if (type === undefined) {
      if (owner.name !== 'object') throw new CelError(`it reads the field ${field} of ${describeType(owner)}`);
      const others = Object.keys(owner.schema?.properties ?? {}).filter((key) => key !== field);
      throw new CelError(`the schema has no field ${field} with a type there${didYouMean(field, others)}`);
    }
    if (mode === 'test') return BOOL;
    return mode === 'optional' || outer !== owner ? celType('optional', type) : type;
  }

  private expect(type: CelType, wanted: CelType, where: string): CelType {
    if (join(type, wanted) !== undefined) return type;
    throw new CelError(`${where} takes ${describeType(wanted)}, and is given ${describeType(type)}`);
  }

  private call({ name, method, args }: Call, scope: Scope): CelType {
    if (name === 'format') this.formatting++;
    const types = args.map((arg) => this.check(arg, scope));
    if (name === 'format') this.formatting--;
    if (name === '&&' || name === '||') {
      for (const type of types) this.expect(type, BOOL, name);
      return BOOL;
    }
    const matches = this.library.overloads(name).flatMap((overload) => {
      const bound = new Map<string, CelType>();
      if (overload.method !== method || overload.parameters.length !== types.length) return [];
      if (!overload.parameters.every((parameter, index) => fits(parameter, types[index] ?? DYN, bound))) return [];
      return [{ since: overload.since, result: substitute(overload.result, bound) }];
    });
    const [first] = matches;
    if (first === undefined) this.refuseCall(name, types);
    this.require(Math.min(...matches.map(({ since }) => since)), `${name}()`);
    checkLiteral(name, args[method ? 1 : 0], method);
    return matches.every(({ result }) => describeType(result) === describeType(first.result)) ? first.result : DYN;
  }

  private refuseCall(name: string, types: readonly CelType[]): never {
    const reason = this.library.has(name)
      ? `${name} does not apply to (${types.map(describeType).join(', ')})`
      : `there is no function ${name}${didYouMean(name, this.library.names)}`;
    // A newer Kubernetes may have more functions.
    throw new CelError(reason, this.minor > NEWEST_MINOR && /^\w/.test(name));
  }

  private require(since: number, what: string): void {
    if (this.minor < since) throw new CelError(`${what} needs Kubernetes 1.${since}, and 1.${this.minor} is targeted`);
  }

  private common(types: readonly CelType[]): CelType {
    return types.reduce((a, b) => {
      const joined = join(a, b) ?? (this.formatting > 0 ? DYN : undefined);
      if (joined === undefined) throw new CelError(`a literal mixes ${describeType(a)} and ${describeType(b)}`);
      return joined;
    }, types[0] ?? DYN);
  }

  private aggregate({ kind, entries }: Aggregate, scope: Scope): CelType {
    const keys = entries.flatMap(({ key }) => (key === undefined ? [] : [this.check(key, scope)]));
    const values = entries.map(({ value, optional }) => {
      const type = this.check(value, scope);
      return optional ? (this.expect(type, celType('optional', DYN), '?').params[0] ?? DYN) : type;
    });
    return kind === 'list' ? celType(kind, this.common(values)) : celType(kind, this.common(keys), this.common(values));
  }

  private loop({ macro, range, variables, condition, result }: Loop, outer: Scope): CelType {
    const over = this.check(range, outer);
    const ranges = macro.startsWith('opt') ? ['dyn', 'optional'] : ['dyn', 'list', 'map'];
    if (!ranges.includes(over.name)) throw new CelError(`${macro}() does not apply to ${describeType(over)}`);
    if (variables.length === 2) this.require(CEL_SINCE.twoVariables, `${macro}() with two variables`);
    const [first = DYN, second = DYN] = over.params;
    const bound = over.name === 'list' && variables.length === 2 ? [INT, first] : [first, second];
    const scope = new Map(outer);
    variables.forEach((variable, index) => scope.set(variable, bound[index] ?? DYN));
    if (condition !== undefined) this.expect(this.check(condition, scope), BOOL, `${macro}()`);
    if (result === undefined) return macro === 'filter' ? celType('list', first) : BOOL;

    const each = this.check(result, scope);
    if (macro === 'sortBy') return over;
    if (macro === 'optFlatMap' || macro === 'transformMapEntry') return each;
    if (macro === 'transformMap') return celType('map', bound[0] ?? DYN, each);
    return celType(macro === 'optMap' ? 'optional' : 'list', each);
  }
}

function checkLiteral(name: string, arg: Expr | undefined, method: boolean): void {
  if (arg?.kind !== 'literal' || typeof arg.value !== 'string' || (name === 'matches' && !method)) return;
  if (LITERAL_TESTS.get(name)?.(arg.value) === false) {
    throw new CelError(`${name}() can't parse ${JSON.stringify(arg.value)}`);
  }
}
