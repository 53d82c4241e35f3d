import type { RuleInfo } from '../../core/finding';
import type { Value } from '../../core/value';

export const setSyntax: RuleInfo = {
  id: 'set-syntax',
  severity: 'error',
  summary: "In a raw Release's set entries: a comma, backslash, brace or dot that Helm reads as syntax.",
};

export const setRetyped: RuleInfo = {
  id: 'set-retyped',
  severity: 'warning',
  summary: "In a raw Release's set entries: a value that reaches the chart as another type than it seems to have.",
};

export interface SetEntry {
  /** `set`, `setList` or `setSensitive`. */
  readonly prop: string;
  readonly index: number;
  readonly name: Value;
  /** A list, for `setList`. */
  readonly value: Value;
  readonly type?: Value;
}

export const OR_DATA = 'or use SafeHelmRelease, whose values are data.';
/** Maps of text, whose keys often have dots. */
export const TEXT_MAP = /(?:annotations|labels|nodeSelector)$/i;
