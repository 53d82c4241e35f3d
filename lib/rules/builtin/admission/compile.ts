import { Checker } from '../../../cel/check';
import { newKubernetesLibrary } from '../../../cel/functions';
import { LAZY } from '../../../cel/operators';
import { parse } from '../../../cel/parser';
import type { Expr } from '../../../cel/syntax';
import { type CelType, celType, describeType, DYN } from '../../../cel/types';
import { CelError } from '../../../cel/values';
import { NEWEST_TESTED_MINOR } from '../../../schema/builtin';

/** Each is anything at all, or an object with these fields. */
export type Variables = Readonly<Record<string, 'any' | readonly string[]>>;

export interface Environment {
  readonly variables: Variables;
  /** The types that the result may have. Any, by default. */
  readonly gives?: readonly string[];
  readonly ofDevices?: boolean;
}

const NARROWING = ['path', 'group', 'resource', 'subresource', 'namespace', 'name', 'fieldSelector', 'labelSelector'];

const AUTHORIZER_SIGNATURES = [
  ...[...NARROWING, 'check'].map((name) => `dyn.${name}(string) dyn`),
  'dyn.serviceAccount(string, string) dyn',
  'dyn.allowed() bool',
  'dyn.errored() bool',
  'dyn.reason() string',
  'dyn.error() string',
];

// These expressions are only compiled, so the functions need no bodies.
const library = newKubernetesLibrary().add(Object.fromEntries(AUTHORIZER_SIGNATURES.map((name) => [name, LAZY])));

function typeOf(fields: Variables[string]): CelType {
  if (fields === 'any') return DYN;
  const properties = Object.fromEntries(fields.map((name) => [name, { opaque: true }]));
  return { ...celType('object'), schema: { properties } };
}

/** A field of these variables has no type, and the server refuses an expression whose result has none. */
function readsUntyped(expr: Expr): boolean {
  if (expr.kind === 'select') return expr.mode === 'plain' && readsUntyped(expr.operand);
  return expr.kind === 'name' && ['object', 'oldObject', 'params'].includes(expr.name);
}

/** Why the server would refuse an expression, or why there is no telling. */
export function compileFailure(source: string, environment: Environment, minor: number): CelError | undefined {
  const { variables, gives, ofDevices } = environment;
  if (ofDevices && source.includes('cel.bind')) return new CelError('it uses cel.bind', true);
  try {
    const expr = parse(source, (name) => library.has(name));
    const scope = new Map(Object.entries(variables).map(([name, fields]) => [name, typeOf(fields)]));
    const type = new Checker(library, ofDevices ? Math.max(minor, NEWEST_TESTED_MINOR) : minor).check(expr, scope);
    if (gives === undefined || gives.includes(type.name)) return undefined;
    if (type.name !== 'dyn') return new CelError(`it gives ${describeType(type)}, not ${gives[0]}`);
    return readsUntyped(expr) ? new CelError(`the field has no known type, so put ${gives[0]}() around it`) : undefined;
  } catch (thrown) {
    if (thrown instanceof CelError) return thrown;
    throw thrown;
  }
}
