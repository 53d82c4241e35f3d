import { derive } from './hcl';
import { once } from './once';
import type { Unknown } from './unknown';
import { fingerprint, unknownsIn, type Value } from './value';

const crypto = once(() => require('node:crypto') as typeof import('node:crypto'));

export function sha256(content: string | Uint8Array): string {
  return crypto().createHash('sha256').update(content).digest('hex');
}

/** Eight hex digits that keep a shortened or cleaned name apart from others. */
export function shortHash(text: string): string {
  return sha256(text).slice(0, 8);
}

/** A hash of a value: taken now if it is all known, and by Terraform if not. */
export function digest(value: Value): string | Unknown {
  if (unknownsIn(value).length === 0) return sha256(fingerprint(value));
  return derive(value, 'string', (hcl) => `sha256(jsonencode(${hcl}))`);
}
