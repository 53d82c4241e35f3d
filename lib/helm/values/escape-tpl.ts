import { assertArgument } from '../../core/arguments';

/**
 * Text that comes out of a chart's `tpl` as it was written, such as an alert's `{{ $labels.instance }}`.
 * Use it only for a value that the chart does pass through `tpl`: anywhere else the escapes would stay.
 * What a token in the text yields is not escaped.
 */
export function escapeTpl(text: string): string {
  assertArgument(typeof text === 'string', 'escapeTpl takes a string', text);
  // The whole run, or a third brace would join the braces of the escape.
  return text.replace(/\{{2,}/g, (braces) => `{{ "${braces}" }}`);
}
