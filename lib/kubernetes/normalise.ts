import type { ValueMap } from '../core/value';
import type { Kind } from './kind';

/** The object as the server will store it, less what the server owns. It takes invalid objects too. */
export function normalise(object: ValueMap, _kind: Kind, _minor: number): ValueMap {
  const { status, ...rest } = object;
  return rest;
}
