/**
 * For a field that a list's item leaves out, the provider sends what the live item at that position has. After a person
 * has removed, moved or rewritten items, that is a field of another item, which the server refuses or, worse, takes.
 * Each expression here is a list that holds `true` if the apply would mix two items.
 */
import { toHcl } from '../../core/hcl';
import { oncePerObject } from '../../core/once';
import { Unknown } from '../../core/unknown';
import { isMap, unknownsIn, type Value, type ValueMap } from '../../core/value';
import { asSchema, innerSchema, propertiesOf } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';

/** A field in JSON that is neither null nor a struct. The provider has a struct full of nulls for one that is absent. */
const SET_FIELD = '"[\\w./-]+":[^n{]';
const countIn = (json: string): string => `length(regexall(${toHcl(SET_FIELD)}, ${json}))`;

/** Admission and webhooks add no field to such an item. They do to a container. */
const LEFT_ALONE = new Set(['core.v1.ContainerPort', 'core.v1.EnvVar', 'core.v1.Volume', 'core.v1.VolumeMount']);
/** What the server fills in, in the items of built-in lists. */
const DEFAULTED = ['apiVersion', 'divisor', 'expirationSeconds', 'hostPort', 'protocol', 'scope'];

/** In a list with keys, nothing says who has removed or moved an item. So it looks for the fields of the other items. */
export function fromOtherItems(items: readonly Value[], schema: Schema, field: string): string | undefined {
  if (!LEFT_ALONE.has(innerSchema(schema, 0)?.name ?? '') || !items.every(isMap)) return undefined;
  const lacking = [...new Set(items.flatMap((item) => Object.keys(item)))].flatMap((key) => {
    const positions = items.flatMap((item, at) => (key in item ? [] : at));
    return positions.length === 0 || DEFAULTED.includes(key) ? [] : [[key, positions]];
  });
  if (lacking.length === 0) return undefined;
  const isSet = `${countIn(`jsonencode({it = self.object.${field}[at][key]})`)} > 0`;
  return `[for key, positions in ${toHcl(Object.fromEntries(lacking) as ValueMap)} : [for at in positions : ${isSet}]]`;
}

/**
 * A computed list is sent as it is live, but with an empty struct wherever the manifest's item at that position has one.
 * So this looks for another item in the place of one with a struct. It refers to the `live` object.
 */
export function displacedItems(items: readonly Value[], schema: Schema, field: string): string | undefined {
  const [key = 'name'] = schema['x-kubernetes-list-map-keys'] ?? [];
  const names = items.flatMap((item, at) => {
    const hasStruct = isMap(item) && Object.entries(item).some(([name, part]) => isMap(part) && name !== 'resources');
    return hasStruct ? [[at, String(item[key])]] : [];
  });
  if (names.length === 0) return undefined;
  const isOther = `try(tostring(live.${field}[at][${toHcl(key)}]) != name, false)`;
  return `[for at, name in ${toHcl(Object.fromEntries(names) as ValueMap)} : ${isOther}]`;
}

const defaultedIn = oncePerObject((schema: Schema): string[] => {
  if (schema.builtin) return DEFAULTED;
  const fields = Object.entries(propertiesOf(schema) ?? {});
  const inner = [schema.items, ...fields.map(([, field]) => field)].flatMap((each) => asSchema(each) ?? []);
  const own = fields.filter(([name, field]) => asSchema(field)?.default !== undefined && /^\w+$/.test(name));
  return [...new Set([...own.map(([name]) => name), ...inner.flatMap(defaultedIn)])];
});

/** In a list without keys that a person has written, any field more than the manifest's is theirs. */
export function beyondOwnFields(
  items: readonly Value[],
  schema: Schema | undefined,
  field: string,
): string | undefined {
  const isCountable = unknownsIn([...items]).every(({ type }) => type !== 'map' && type !== 'list');
  if (items.length === 0 || !items.every(isMap) || !isCountable) return undefined;
  const defaulted = `"(${(schema ? defaultedIn(schema) : []).join('|')})":`;
  const counts = items.map((item) => {
    const json = JSON.stringify(item, (_, part) => (part instanceof Unknown || typeof part === 'bigint' ? 0 : part));
    return json.replace(new RegExp(defaulted, 'g'), '').match(new RegExp(SET_FIELD, 'g'))?.length ?? 0;
  });
  const planned = `replace(jsonencode(self.object.${field}[at]), ${toHcl(`/${defaulted}/`)}, "")`;
  return `[for at, most in ${toHcl(counts)} : ${countIn(planned)} > most]`;
}
