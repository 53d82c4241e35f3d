/** How a token must be wrapped for the provider to take it, and when its value may not come back as it was sent. */
import { derive } from '../../core/hcl';
import { keyValue, Unknown } from '../../core/unknown';
import type { Value, ValueMap } from '../../core/value';
import { storageOf } from '../../kubernetes/normalise/storage';
import { OBJECT_META } from '../../kubernetes/normalise/stored-form';
import type { Schema } from '../../schema/schema';
import type { ProviderType } from './provider-type';

export const isUnknownAtPlan = (value: Value | undefined): value is Unknown =>
  value instanceof Unknown && !value.knownAtPlan;

/** Such a key makes the whole map an unknown of no type. */
export const hasKeyUnknownAtPlan = (map: ValueMap): boolean =>
  Object.keys(map).some((key) => isUnknownAtPlan(keyValue(key)));

/**
 * Through JSON, lists and maps become the tuples and objects that the provider expects. `try` makes a value that is
 * not yet known lose its type, and only such an unknown gets past the provider's coercion.
 */
export function untyped(value: Value): Unknown {
  return derive(value, 'any', (hcl) => `jsondecode(try(jsonencode(${hcl})))`);
}

export function isCollection(type: ProviderType | undefined): boolean {
  return type === 'struct' || type === 'map' || type === 'list';
}

/** The provider can't convert an unknown, and writes a large number into a string field as `1.2e+10`. */
export function scalarToken(token: Unknown, type: 'string' | 'number' | 'bool'): Unknown {
  const mayBeNumber = type === 'string' && (token.type === 'number' || token.type === 'any');
  if (token.knownAtPlan ? !mayBeNumber : token.whole === undefined && type === 'string') return token;
  return derive(token, type === 'bool' ? 'boolean' : type, (hcl) => `to${type}(${hcl})`);
}

/** For a token that has no schema: only its declaration tells what it is. */
export function looseToken(token: Unknown): Unknown {
  return token.type === 'list' || token.type === 'map' || token.type === 'any' ? untyped(token) : token;
}

/** Whether the server may drop or respell what this token gives for a scalar field. */
export function mayBeRewritten(token: Unknown, owner: Schema, key: string, schema: Schema): boolean {
  if (!schema.builtin) return false;
  if (schema.format === 'quantity' || schema.format?.endsWith('-time')) return true;
  const hasText = token.parts.some((part) => typeof part === 'string' && part !== '');
  // These are never empty in a valid object, and their drift matters most.
  if (hasText || key === 'image' || owner.name === OBJECT_META) return false;
  return storageOf(owner.name).zeroDropped?.includes(key) ?? false;
}
