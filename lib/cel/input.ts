import { isUnknownKey, Unknown } from '../core/unknown';
import { isMap, own, type Value, type ValueMap } from '../core/value';
import type { CustomSchema } from '../schema/crd/custom-schema';
import { parseDate, parseLooseDuration, parseTimestamp } from '../schema/formats/go-time';
import { childSchema } from '../schema/schema';
import { unescapeField } from './types';
import { type CelMap, type CelValue, CelError, Tagged, TOKEN } from './values';

const MALFORMED = new CelError('a value is not in the form that its schema says', true);

/** Converts its fields on first use, since a rule reads few of them. */
class InputMap implements CelMap {
  private readonly converted = new Map<string, CelValue>();
  private readonly isObject: boolean;
  private unknownKey?: boolean;

  constructor(
    private readonly map: ValueMap,
    private readonly schema: CustomSchema | undefined,
  ) {
    this.isObject = schema?.properties !== undefined;
  }

  get(name: CelValue): CelValue | undefined {
    if (typeof name !== 'string') return undefined;
    const key = this.keyFor(name);
    const value = own(this.map, key);
    if (value === undefined) return this.hasUnknownKey ? TOKEN : undefined;
    // In an object, though not in a map, null counts as missing.
    return value === null && this.isObject ? undefined : this.convert(key, value);
  }

  has(name: CelValue): boolean {
    const value = this.get(name);
    if (value !== TOKEN) return value !== undefined;
    // A lone expression may turn out null, and its field is then not sent. Text around one is always there.
    const token = own(this.map, this.keyFor(name as string));
    if (token instanceof Unknown && token.parts.length > 1) return true;
    throw TOKEN;
  }

  keys(): CelValue[] {
    if (this.hasUnknownKey) throw TOKEN;
    return Object.keys(this.map);
  }

  entries(): Map<CelValue, CelValue> {
    if (this.hasUnknownKey) throw TOKEN;
    return new Map(Object.entries(this.map).map(([key, value]) => [key, this.convert(key, value)]));
  }

  private get hasUnknownKey(): boolean {
    return (this.unknownKey ??= Object.keys(this.map).some(isUnknownKey));
  }

  private keyFor(name: string): string {
    return this.isObject ? unescapeField(name) : name;
  }

  private convert(key: string, value: Value): CelValue {
    if (!this.converted.has(key)) this.converted.set(key, toCel(value, childSchema(this.schema, key)));
    return this.converted.get(key) ?? null;
  }
}

function fromText(text: string, format: string | undefined): CelValue {
  const tagged = (type: string, nanos: bigint | undefined): CelValue =>
    nanos === undefined ? MALFORMED : new Tagged(type, nanos);
  if (format === 'duration') return tagged('duration', parseLooseDuration(text));
  if (format === 'date') return tagged('timestamp', parseDate(text));
  if (format === 'date-time') return tagged('timestamp', parseTimestamp(text));
  return format === 'byte' ? Buffer.from(text, 'base64') : text;
}

/** A value of an object as rules see it, typed by its schema. */
export function toCel(value: Value, schema: CustomSchema | undefined): CelValue {
  if (value instanceof Unknown || schema?.opaque) return TOKEN;
  if (value === null) return schema === undefined || schema.nullable ? null : MALFORMED;
  const type = schema?.['x-kubernetes-int-or-string'] ? undefined : schema?.type;
  const is = (wanted: string): boolean => type === undefined || type === wanted;
  if (typeof value === 'string') return is('string') ? fromText(value, type && schema?.format) : MALFORMED;
  if (typeof value === 'boolean') return is('boolean') ? value : MALFORMED;
  if (isMap(value)) return is('object') ? new InputMap(value, schema) : MALFORMED;
  if (Array.isArray(value)) {
    const listType = schema?.['x-kubernetes-list-type'];
    const items = value.map((item) => toCel(item, schema?.items));
    return is('array') ? Object.assign(items, { listType: listType === 'atomic' ? undefined : listType }) : MALFORMED;
  }
  if (is('integer') && Number.isInteger(Number(value))) return BigInt(value);
  return is('number') ? Number(value) : MALFORMED;
}
