/** Checks an expression with Prometheus's own grammar, and then for what that grammar lets through. */
import type * as Lezer from '@prometheus-io/lezer-promql' with { 'resolution-mode': 'import' };
import { WARNING } from '../../../core/finding';
import { didYouMean } from '../../../core/suggest';
import { quote } from '../../../core/value';
import type { Field } from '../../../schema/field';
import { misspelt } from '../config-schema';
import { invalidPromql } from '../rules';
import { AGGREGATIONS, FUNCTIONS } from './promql-functions';
import { PromqlError, typeOf } from './promql-types';

// The package has a CommonJS build, but its types are declared as an ES module.
const { parser } = require('@prometheus-io/lezer-promql') as typeof Lezer;

/** Well above real rules. The checks recurse, and a longer expression could be deep enough to use up the stack. */
const LONGEST = 100_000;

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|#.*/g;
const CALL = /(?<![\w:])[a-zA-Z_]\w*(?=\s*\()/g;
const KEYWORD =
  /^(by|without|on|ignoring|group_(left|right)|and|or|unless|bool|offset|atan2|fill(_left|_right)?|step|range|start|end)$/i;

/** A stream selector and then a filter. Loki's rules stand in the same files and kinds. */
const LOGQL = /\}\s*(\||![=~]\s*_)/;

function checkBrackets(code: string): void {
  const open: number[] = [];
  for (const { 0: mark, index } of code.matchAll(/[()[\]{}"'`]/g)) {
    if ('([{'.includes(mark)) open.push(index);
    else if (!')]}'.includes(mark)) throw new PromqlError(index, 'This quote is not closed.', 'close it.');
    else if (code[open.pop() ?? -1] !== '([{'[')]}'.indexOf(mark)]) {
      throw new PromqlError(index, `This ${mark} closes nothing.`, 'remove it, or add the bracket that it closes.');
    }
  }
  const [first] = open;
  if (first !== undefined) throw new PromqlError(first, `This ${code[first]} is not closed.`, 'close it.');
}

function reportUnknownFunction(field: Field, name: string): void {
  const known = [...FUNCTIONS.keys(), ...AGGREGATIONS.keys()];
  const isTypo = misspelt(name, known) !== undefined;
  const message = `PromQL has no function ${field.isSecret ? 'of this name' : name}`;
  const fix = didYouMean(name, known) ?? 'correct its name.';
  if (isTypo) field.report(invalidPromql, `${message}.`, fix);
  else field.report(invalidPromql, `${message}, unless a newer version has added it.`, fix, WARNING);
}

/** `code` is the expression with its strings and comments blanked. */
function checkExpression(field: Field, expression: string, code: string): void {
  checkBrackets(code);
  // The grammar lists its functions, so one that it lacks is parsed as pi. It also lacks numbers such as "1.",
  // and a metric that is named offset.
  const parsed = expression.split('');
  const put = (at: number, text: string): unknown => parsed.splice(at, text.length, ...text);
  for (const { 0: name, index } of code.matchAll(CALL)) {
    const isKnown = FUNCTIONS.has(name) || AGGREGATIONS.has(name.toLowerCase()) || KEYWORD.test(name);
    if (!isKnown) reportUnknownFunction(field, name);
    const inRange = code.lastIndexOf('[', index) > code.lastIndexOf(']', index) || /offset/i.test(code);
    const isLacked = !isKnown || name === 'holt_winters' || (/^m(ax|in)_of$/.test(name) && !inRange);
    if (isLacked && name.length > 1) put(index, 'pi'.padEnd(name.length));
    else if (KEYWORD.test(name)) put(index, name.toLowerCase());
  }
  for (const { index } of code.matchAll(/(?<=\b\d+)\.(?![\d.])/g)) put(index, '0');
  for (const { index } of code.matchAll(/\boffset(?=\s*[{[])/gi)) put(index, '_');

  const tree = parser.parse(parsed.join(''));
  tree.iterate({
    enter({ type, from }) {
      if (type.isError) throw new PromqlError(from, 'PromQL does not expect this here.', 'correct the expression.');
    },
  });
  typeOf(tree.topNode, expression);
}

export function checkPromql(field: Field): void {
  const expression = field.text ?? '';
  if (expression === '') return;
  if (expression.length > LONGEST) return field.unchecked(`The expression is longer than ${LONGEST} characters.`);
  const code = expression.replace(STRING_OR_COMMENT, (text) => (text.startsWith('#') ? ' ' : '_').repeat(text.length));
  if (LOGQL.test(code)) return field.unchecked("The expression is taken to be Loki's LogQL.");
  try {
    checkExpression(field, expression, code);
  } catch (error) {
    if (error instanceof RangeError) return field.unchecked('The expression is nested too deeply.');
    if (!(error instanceof PromqlError)) throw error;
    const rest = expression.slice(error.offset, error.offset + 30).trim();
    const shown = field.isSecret ? '' : `, ${quote(rest)}`;
    const place = rest === '' ? 'at its end' : `at character ${error.offset + 1}${shown}`;
    field.report(invalidPromql, `The expression fails ${place}. ${error.message}`, error.fix);
  }
}
