import { isUnknownKey, Unknown } from '../../core/unknown';
import { isMap, own, quote, type Value, type ValueMap } from '../../core/value';
import { duplicateItem, requiredField } from '../../schema/rules';
import { invalidSchema } from './rules';
import { has, literalNode, type Report } from './schema-position';
import { checkChoice, requireType } from './structure';

export const LIST_TYPE = 'x-kubernetes-list-type';
export const MAP_TYPE = 'x-kubernetes-map-type';
export const MAP_KEYS = 'x-kubernetes-list-map-keys';

function checkSetItems(items: ValueMap, report: Report): void {
  const keyword = items.type === 'object' ? MAP_TYPE : LIST_TYPE;
  const merging = items[keyword] ?? (items.type === 'object' ? 'granular' : 'atomic');
  if (merging === 'atomic') return;
  report(invalidSchema, ['items', keyword], 'The items of a set must be atomic.', 'write atomic.');
}

function checkMapKeys(keys: readonly Value[], items: ValueMap, report: Report): void {
  const properties = isMap(items.properties) ? items.properties : {};
  const required = new Set(Array.isArray(items.required) ? items.required : []);
  const mayBeRequired = [...required].some((key) => key instanceof Unknown);
  const seen = new Set<string>();
  keys.forEach((written, index) => {
    const key = written ?? '';
    if (typeof key !== 'string') return;
    if (seen.has(key)) report(duplicateItem, [MAP_KEYS, index], `${quote(key)} is listed twice.`, 'remove one.');
    seen.add(key);
    if (own(properties, key) === undefined && !Object.keys(properties).some(isUnknownKey)) {
      report(invalidSchema, [MAP_KEYS, index], `The items have no property ${quote(key)}.`, 'name one that they have.');
    }
    const property = literalNode(own(properties, key));
    if (property === undefined) return;
    const refuse = (keyword: string, must: string, fix: string): void =>
      report(invalidSchema, ['items', 'properties', key, keyword], `A key of a list must ${must}.`, fix);
    if (property.type === 'array' || property.type === 'object') refuse('type', 'be a scalar', 'choose another key.');
    if (property.nullable === true) refuse('nullable', 'not be nullable', 'remove it.');
    if (!required.has(key) && !mayBeRequired && (property.default ?? null) === null) {
      refuse('default', 'be required or have a default', `add ${key} to required, or give it a default.`);
    }
  });
}

/** The keywords that tell server-side apply how to merge a list or map. */
export function checkMerging(node: ValueMap, report: Report): void {
  checkChoice(node, MAP_TYPE, ['atomic', 'granular'], report);
  checkChoice(node, LIST_TYPE, ['atomic', 'set', 'map'], report);
  if (has(node, MAP_TYPE)) requireType(node, 'object', [], `beside ${MAP_TYPE}`, report);
  if (has(node, LIST_TYPE)) requireType(node, 'array', [], `beside ${LIST_TYPE}`, report);
  const listType = node[LIST_TYPE];
  if (has(node, MAP_KEYS) && listType !== 'map') {
    report(invalidSchema, [LIST_TYPE], `This must be map beside ${MAP_KEYS}.`, 'write map, or remove the keys.');
  } else if (!has(node, MAP_KEYS) && listType === 'map') {
    report(requiredField, [MAP_KEYS], 'A list of type map needs keys.', 'name the fields that tell its items apart.');
  }
  const items = listType === 'set' || listType === 'map' ? literalNode(node.items) : undefined;
  if (items === undefined) return;
  if (items.nullable === true) {
    report(invalidSchema, ['items', 'nullable'], `The items of a ${String(listType)} may not be null.`, 'remove it.');
  }
  if (listType === 'set') return checkSetItems(items, report);
  requireType(items, 'object', ['items'], 'in a list of type map', report);
  const keys = node[MAP_KEYS];
  if (Array.isArray(keys)) checkMapKeys(keys, items, report);
}
