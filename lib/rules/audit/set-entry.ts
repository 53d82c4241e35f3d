import type { Value } from '../../core/value';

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
