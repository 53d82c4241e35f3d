import { yaml } from './lexer';
import { resolvePlain } from './scalar';

/** YAML for people to read, with quotes on any text that kubectl would take for a number or a boolean. */
export function writeYaml(data: unknown): string {
  const document = new (yaml().Document)(data, { aliasDuplicateObjects: false });
  yaml().visit(document, {
    Scalar(_, scalar) {
      const { value } = scalar;
      if (typeof value === 'string' && (resolvePlain(value) !== value || value === '<<')) scalar.type = 'QUOTE_SINGLE';
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal' });
}
