/** What Prometheus checks of an expression that parses: the types of its parts, its strings and its selectors. */
import type { parser } from '@prometheus-io/lezer-promql' with { 'resolution-mode': 'import' };
import { compilePattern } from '../../../schema/formats/pattern';
import { AGGREGATIONS, FUNCTIONS, type PromqlType } from './promql-functions';
import { isRegex, REGEX_ADVICE } from './values';

type Node = ReturnType<typeof parser.parse>['topNode'];

/** Its words quote nothing of the expression but the names of PromQL's own functions. */
export class PromqlError {
  constructor(
    readonly offset: number,
    readonly message: string,
    readonly fix: string,
  ) {}
}

function fail(node: Node, message: string, fix: string): never {
  throw new PromqlError(node.from, message, fix);
}

const TYPE_NAMES = { vector: 'an instant vector', range: 'a range vector', scalar: 'a number', string: 'a string' };

const operandsOf = (node: Node | null): Node[] => node?.getChildren('Expr') ?? [];
const textOf = (node: Node | null, source: string): string => source.slice(node?.from ?? 0, node?.to ?? 0);

function expectType(node: Node, source: string, taker: string, ...wanted: PromqlType[]): PromqlType | undefined {
  const type = typeOf(node, source);
  if (type === undefined || wanted.includes(type)) return type;
  const names = wanted.map((each) => TYPE_NAMES[each]).join(' or ');
  const fix = wanted[0] === 'range' ? 'add a range, such as [5m].' : `give it ${names}.`;
  return fail(node, `${taker} takes ${names} here, and this is ${TYPE_NAMES[type]}.`, fix);
}

const ESCAPE = /\\(?:([abfnrtv])|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([0-3][0-7]{2})|(.))/gs;

/** The text of a string, with Go's escapes. */
function unquote(node: Node, source: string): string {
  const [mark, body] = [source[node.from], source.slice(node.from + 1, node.to - 1)];
  if (mark === '`') return body;
  return body.replace(ESCAPE, (_, control?: string, x?: string, u?: string, big?: string, octal?: string, other?) => {
    if (other === '\\' || other === mark) return other as string;
    if (other) fail(node, 'A backslash in this string starts no escape.', 'double the backslash.');
    return control ? '\t' : String.fromCharCode(octal ? parseInt(octal, 8) : parseInt(x ?? u ?? big ?? '', 16));
  });
}

/** Whether a label matcher leaves out the series that lack its label. */
function narrows(matcher: Node, source: string): boolean {
  const literal = matcher.getChild('StringLiteral');
  const operator = textOf(matcher.getChild('MatchOp'), source);
  if (literal === null || operator === '') return true;
  const value = unquote(literal, source);
  if (!operator.endsWith('~')) return (value === '') === (operator === '!=');
  if (!isRegex(value)) fail(literal, 'Go does not compile this regular expression.', REGEX_ADVICE);
  return compilePattern(`^(?:${value})$`)?.('') === (operator === '!~');
}

function checkSelector(node: Node, source: string): void {
  const matchers = ['UnquotedLabelMatcher', 'QuotedLabelMatcher', 'QuotedLabelName'].flatMap(
    (name) => node.getChild('LabelMatchers')?.getChildren(name) ?? [],
  );
  const narrowing = matchers.filter((matcher) => narrows(matcher, source));
  if (node.getChild('Identifier')) {
    const name = matchers.find((matcher) => textOf(matcher.getChild('LabelName'), source) === '__name__');
    if (name) fail(name, "The metric's name is given twice.", 'remove one of the two.');
  } else if (narrowing.length === 0 && !/\binfo\s*\(/.test(source)) {
    fail(node, 'This selector matches every series.', "add a metric's name, or a matcher that needs a value.");
  }
}

function typeOfCall(node: Node, source: string): PromqlType | undefined {
  const name = /^\w+/.exec(textOf(node, source))?.[0] ?? '';
  const signature = node.name === 'AggregateExpr' ? AGGREGATIONS.get(name.toLowerCase()) : FUNCTIONS.get(name);
  const given = operandsOf(node.getChild('FunctionCallBody'));
  if (signature === undefined) return void given.forEach((argument) => typeOf(argument, source));
  const { parameters, fewest, most, result } = signature;
  if (given.length < fewest || given.length > most) {
    const wanted = parameters.map((type) => TYPE_NAMES[type]).join(', ') || 'nothing';
    fail(node, `${name} is given too ${given.length < fewest ? 'few' : 'many'} arguments.`, `give it ${wanted}.`);
  }
  given.forEach((argument, index) => {
    expectType(argument, source, name, parameters[Math.min(index, parameters.length - 1)] ?? 'vector');
  });
  return result;
}

const COMPARISONS = ['Eql', 'Neq', 'Gtr', 'Gte', 'Lss', 'Lte'];
const SET_OPERATORS = ['And', 'Or', 'Unless'];

function checkMatching(clause: Node, source: string, isSetOperator: boolean, hasScalar: boolean): void {
  const [matched = [], included = []] = clause
    .getChildren('GroupingLabels')
    .map((labels) => labels.getChildren('LabelName').map((label) => textOf(label, source)));
  if (hasScalar && matched.length > 0) fail(clause, 'Labels are matched only between two vectors.', 'remove this.');
  if (isSetOperator && (clause.getChild('GroupLeft') ?? clause.getChild('GroupRight'))) {
    fail(clause, 'The operators and, or and unless take no group_left or group_right.', 'remove it.');
  }
  if (clause.getChild('On') && included.some((label) => matched.includes(label))) {
    fail(clause, 'A label stands both in on and in the group.', 'remove it from the group.');
  }
}

function typeOfBinary(node: Node, source: string): PromqlType | undefined {
  const has = (names: string[]): boolean => names.some((name) => node.getChild(name));
  const wanted: PromqlType[] = has(SET_OPERATORS) ? ['vector'] : ['vector', 'scalar'];
  const types = operandsOf(node).map((operand) => expectType(operand, source, 'The operator', ...wanted));
  const isScalar = types.every((type) => type === 'scalar');
  const bool = node.getChild('BoolModifier');
  if (bool && !has(COMPARISONS)) fail(bool, 'Only a comparison takes bool.', 'remove it.');
  if (!bool && isScalar && has(COMPARISONS)) {
    fail(node, 'A comparison of two numbers needs bool.', 'write bool after the operator.');
  }
  const clause = node.getChild('MatchingModifierClause');
  if (clause) checkMatching(clause, source, has(SET_OPERATORS), types.includes('scalar'));
  return isScalar ? 'scalar' : types.includes('vector') ? 'vector' : undefined;
}

const MODIFIERS = ['OffsetExpr', 'StepInvariantExpr', 'AnchoredExpr', 'SmoothedExpr'];

/** What a range or a modifier follows. The grammar gives it the whole of `a + b`, where Prometheus gives it `b`. */
function modified(node: Node): Node {
  const last = operandsOf(node).at(MODIFIERS.includes(node.name) ? 0 : -1);
  return last && [...MODIFIERS, 'BinaryExpr', 'UnaryExpr'].includes(node.name) ? modified(last) : node;
}

/** Undefined where it depends on an unknown function. Throws a PromqlError. */
export function typeOf(node: Node, source: string): PromqlType | undefined {
  const [operand = node] = operandsOf(node);
  switch (node.name) {
    case 'NumberDurationLiteral':
      return 'scalar';
    case 'StringLiteral':
      unquote(node, source);
      return 'string';
    case 'VectorSelector':
      checkSelector(node, source);
      return 'vector';
    case 'FunctionCall':
    case 'AggregateExpr':
      return typeOfCall(node, source);
    case 'BinaryExpr':
      return typeOfBinary(node, source);
    case 'UnaryExpr':
      return expectType(operand, source, 'A sign', 'vector', 'scalar');
    case 'MatrixSelector':
    case 'SubqueryExpr':
      if (
        operand.name === 'BinaryExpr' ||
        (node.name === 'MatrixSelector' && modified(operand).name !== 'VectorSelector')
      ) {
        fail(operand, 'A range follows only a selector.', 'move it there, or write a subquery, such as (…)[5m:].');
      }
      if (node.name === 'MatrixSelector' && /^(Offset|StepInvariant)Expr$/.test(operand.name)) {
        fail(operand, 'offset and @ come after the range.', 'write it as in up[5m] offset 1h.');
      }
      expectType(operand, source, 'A range', 'vector');
      return 'range';
  }
  if (MODIFIERS.includes(node.name) && !/Selector$|^Subquery/.test(modified(operand).name)) {
    fail(operand, 'offset and @ follow only a selector or a subquery.', 'move it to the selector.');
  }
  return operand === node ? undefined : typeOf(operand, source);
}
