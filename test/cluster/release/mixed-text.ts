import { DataResource, Fn, Lazy, TerraformLocal, TerraformVariable, Token } from 'cdktf';
import fc from 'fast-check';
import { terraformExpression } from 'cdktf-safe-k8s';

const PIECES = [
  ...'$$$%%{}{}"\\,=. \n\r\t~#:-[]019eaZ\'<&é😀\ufeff\u2028\0',
  ...['${', '%{', '$${', '%%{', '${x}', '%{if x}', '\r\n', '\\n', '\\u0041', '{{ .x }}', 'on', '0644', '1e3', 'EOF'],
  ...['${TfToken[TOKEN.99999999]}', '#{TfToken[x.1]}', '&{TfToken[x.1]}', '-8.3e+298', 'String Map Token Value'],
];

export const HOSTILE = 'a,b="c\\n${x}%{y}$\r\n{{z}} \'';
export const VARIABLES = { text: HOSTILE, number: 7 };

/** Tokens of every kind, each with the text that it yields. */
export function tokensIn(stack) {
  const text = new TerraformVariable(stack, 'text', { type: 'string' });
  const number = new TerraformVariable(stack, 'number', { type: 'number' });
  const late = new DataResource(stack, 'late');
  late.addOverride('input', 'late');
  return [
    [text.stringValue, HOSTILE],
    [`${number.numberValue}`, '7'],
    [Fn.upper(text.stringValue), HOSTILE.toUpperCase()],
    [new TerraformLocal(stack, 'local', text.stringValue).asString, HOSTILE],
    [Token.asString(late.interpolationForAttribute('output')), 'late'],
    [Lazy.stringValue({ produce: () => '{${lazy}$' }), '{${lazy}$'],
    [Lazy.stringValue({ produce: () => `$${text.stringValue}%` }), `$${HOSTILE}%`],
    [`${Lazy.numberValue({ produce: () => 12 })}`, '12'],
    [terraformExpression(`"<${number.numberValue}>"`), '<7>'],
  ];
}

/** Seeded pairs of what is written, with tokens in it, and what must arrive. */
export function mixedTexts(tokens, count: number, seed: number): [string, string][] {
  const literal = fc.constantFrom(...PIECES).map((piece) => [piece, piece]);
  const fragment = fc.oneof({ arbitrary: literal, weight: 4 }, { arbitrary: fc.constantFrom(...tokens), weight: 1 });
  return fc
    .sample(fc.array(fragment, { minLength: 1, maxLength: 8 }), { numRuns: count, seed })
    .map((fragments) => [0, 1].map((side) => fragments.map((pair) => pair[side]).join('')) as [string, string]);
}
