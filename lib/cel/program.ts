import type { CustomSchema } from '../schema/crd/custom-schema';
import { Checker } from './check';
import { type Budget, Evaluator, OutOfBudget } from './evaluate';
import type { Library } from './library';
import { parse } from './parser';
import type { Expr } from './syntax';
import { type CelType, celType, describeType, typeOfSchema } from './types';
import { type CelValue, CelError } from './values';

export interface Program {
  readonly expr: Expr;
  readonly types: ReadonlyMap<Expr, CelType>;
  readonly usesOldSelf: boolean;
}

export interface CompileOptions {
  readonly library: Library;
  readonly minor: number;
  /** The node that `self` stands for. */
  readonly schema: CustomSchema;
  readonly gives: 'bool' | 'string';
  readonly optionalOldSelf?: boolean;
}

const syntaxTrees = new Map<string, Expr>();

/** Unless the error is `undecided`, the server refuses the CRD for it. */
export function compile(source: string, options: CompileOptions): Program | CelError {
  const { library, minor, schema, gives, optionalOldSelf } = options;
  const self = typeOfSchema(schema);
  if (self === undefined) return new CelError('a rule needs a field with a type, down to its items');
  try {
    const expr = syntaxTrees.get(source) ?? parse(source, (name) => library.has(name));
    syntaxTrees.set(source, expr);
    const checker = new Checker(library, minor);
    const oldSelf = optionalOldSelf ? celType('optional', self) : self;
    const type = checker.check(expr, new Map(Object.entries({ self, oldSelf })));
    if (type.name !== gives && type.name !== 'dyn') return new CelError(`it gives ${describeType(type)}, not ${gives}`);
    return { expr, types: checker.types, usesOldSelf: checker.usesOldSelf };
  } catch (thrown) {
    if (thrown instanceof CelError) return thrown;
    throw thrown;
  }
}

/** The program's value, which is a CelError where it has none. */
export function run({ expr }: Program, library: Library, budget: Budget, self: CelValue, oldSelf: CelValue): CelValue {
  const variables = { name: 'self', value: self, outer: { name: 'oldSelf', value: oldSelf } };
  try {
    return new Evaluator(library, budget).evaluate(expr, variables);
  } catch (thrown) {
    if (thrown instanceof CelError) return thrown;
    if (thrown instanceof OutOfBudget || thrown instanceof RangeError) return new CelError('it takes too long', true);
    throw thrown;
  }
}
