/** Between YAML and tokens: text given in code may hold them, and a file never does. */
import { put, type Value } from '../../core/value';
import type { Parsed } from '../../yaml';
import { yamlReader } from '../../yaml/lazy';
import { MARKER, mayHoldMarker } from './markers';
import { ownToken } from './own-token';

/** A copy, with each key, string and number put through `change`. */
function mapScalars(value: Value, change: (scalar: string | number) => Value): Value {
  if (typeof value === 'string' || typeof value === 'number') return change(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, change));
  const copy = {};
  for (const [key, item] of Object.entries(value)) put<Value>(copy, String(change(key)), mapScalars(item, change));
  return copy;
}

/** Text that stays as it is, even where it looks like a token. */
export function verbatim(text: string): string {
  return mayHoldMarker(text) || text.includes('<unresolved-') ? ownToken(() => text) : text;
}

/** A copy of what a file holds, in which nothing will be taken for a token. */
export function fromFile(value: Value): Value {
  return mapScalars(value, (scalar) => (typeof scalar === 'string' ? verbatim(scalar) : scalar));
}

// Plain in any YAML context. A number's stand-in is a number, so that quotes around it count as they would.
const STRING_STAND_IN = 'tokenzqx';
const NUMBER_STAND_IN = '739182645';
const STAND_IN = new RegExp(`(?:${STRING_STAND_IN}|${NUMBER_STAND_IN})\\d{6}`, 'g');

/** Parses YAML in which tokens stand, whose markers would otherwise be read as YAML syntax. */
export function parseYamlWithTokens(text: string, name: string, reader?: 'helm'): Parsed {
  const markers = new Map<string, string>();
  const masked = text.replace(MARKER, (marker) => {
    const standIn =
      (marker.startsWith('-') ? NUMBER_STAND_IN : STRING_STAND_IN) + String(markers.size).padStart(6, '0');
    markers.set(standIn, marker);
    return standIn;
  });
  const { documents, problems } = yamlReader().parseYaml(masked, name, reader);
  const restore = (scalar: string | number): Value => {
    if (typeof scalar === 'string') return scalar.replace(STAND_IN, (standIn) => markers.get(standIn) ?? standIn);
    return Number(markers.get(String(scalar)) ?? scalar);
  };
  return { documents: documents.map(({ value, locate }) => ({ value: mapScalars(value, restore), locate })), problems };
}
