import type { CelValue } from './values';

export interface Select {
  readonly kind: 'select';
  readonly operand: Expr;
  readonly field: string;
  /** `a.b`, `a.?b` or `has(a.b)`. */
  readonly mode: 'plain' | 'optional' | 'test';
}

/** A function, a method or an operator: `+`, `?:`, `[]`, `[?]`. A method's target is its first argument. */
export interface Call {
  readonly kind: 'call';
  readonly name: string;
  readonly method: boolean;
  readonly args: readonly Expr[];
}

/** An item of a list or map literal. With `?` before it, it is left out where it has no value. */
export interface Entry {
  readonly key?: Expr;
  readonly value: Expr;
  readonly optional: boolean;
}

export interface Aggregate {
  readonly kind: 'list' | 'map';
  readonly entries: readonly Entry[];
}

/** A macro that binds variables, such as `all` or `map`. */
export interface Loop {
  readonly kind: 'loop';
  readonly macro: string;
  readonly range: Expr;
  readonly variables: readonly string[];
  /** Which items count. */
  readonly condition?: Expr;
  /** What each gives. */
  readonly result?: Expr;
}

export type Expr =
  | { readonly kind: 'literal'; readonly value: CelValue }
  | { readonly kind: 'name'; readonly name: string }
  | Select
  | Call
  | Aggregate
  | Loop;

/** By `name/number of arguments`: what each argument is, `v` a variable, `c` the condition and `r` the result. */
export const MACROS: Readonly<Record<string, string>> = {
  'all/2': 'vc',
  'all/3': 'vvc',
  'exists/2': 'vc',
  'exists/3': 'vvc',
  'exists_one/2': 'vc',
  'exists_one/3': 'vvc',
  'existsOne/2': 'vc',
  'existsOne/3': 'vvc',
  'filter/2': 'vc',
  'map/2': 'vr',
  'map/3': 'vcr',
  'transformList/3': 'vvr',
  'transformList/4': 'vvcr',
  'transformMap/3': 'vvr',
  'transformMap/4': 'vvcr',
  'transformMapEntry/3': 'vvr',
  'transformMapEntry/4': 'vvcr',
  'sortBy/2': 'vr',
  'optMap/2': 'vr',
  'optFlatMap/2': 'vr',
};
