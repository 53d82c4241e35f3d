/** What makes a schema structural, as the server requires. Each takes a node whose keywords are literal. */
import type { Path } from '../../core/path';
import { suggestOneOf } from '../../core/suggest';
import { isUnknownKey } from '../../core/unknown';
import { isMap, own, quote, type ValueMap } from '../../core/value';
import { PRESERVE, SCHEMA_TYPES } from '../../schema/crd/custom-schema';
import { requiredField, unsupportedValue } from '../../schema/rules';
import { invalidSchema } from './rules';
import { has, literalNode, type SchemaPosition, type Report } from './schema-position';

export const EMBEDDED = 'x-kubernetes-embedded-resource';
const INT_OR_STRING = 'x-kubernetes-int-or-string';
export const BRANCH_LISTS = ['allOf', 'anyOf', 'oneOf'];

const NOT_IN_BRANCH = /^(type|default|title|description|nullable|additionalProperties|x-kubernetes-.*)$/;
const NOT_BESIDE_STATUS =
  /^(default|enum|m(in|ax)Properties|(all|any|one)Of|not|x-kubernetes-(embedded-resource|list-.*|map-type))$/;
const META_TYPES = { apiVersion: 'string', kind: 'string', metadata: 'object' };

function forbid(report: Report, path: Path, where: string, fix = 'remove it.'): void {
  report(invalidSchema, path, `The server does not take this ${where}.`, fix);
}

export function checkChoice(node: ValueMap, keyword: string, allowed: readonly string[], report: Report): void {
  const value = node[keyword];
  if (typeof value !== 'string' || allowed.includes(value)) return;
  report(unsupportedValue, [keyword], `This keyword does not take ${quote(value)}.`, suggestOneOf(value, allowed));
}

export function requireType(node: ValueMap, type: string, path: Path, why: string, report: Report): void {
  if (node.type !== type) report(invalidSchema, [...path, 'type'], `This must be ${type} ${why}.`, `write ${type}.`);
}

export function checkBranch(node: ValueMap, report: Report): void {
  const where = 'inside allOf, anyOf, oneOf or not';
  for (const keyword of Object.keys(node)) {
    if (!NOT_IN_BRANCH.test(keyword) || !has(node, keyword) || node[keyword] === false) continue;
    forbid(report, [keyword], where, 'move it to the schema outside.');
  }
  if (isMap(node.properties) && node.properties.metadata) forbid(report, ['properties', 'metadata'], where);
}

/** The branches of the root may name only fields and items that the schema outside them has. */
function checkComplete(node: ValueMap, outside: ValueMap, path: Path, report: Report): void {
  const descend = (inner: ValueMap[string] | undefined, counterpart: ValueMap[string] | undefined, at: Path): void => {
    const [branch, outer] = [literalNode(inner), literalNode(counterpart)];
    if (branch && outer) checkComplete(branch, outer, at, report);
    else if (branch && counterpart === undefined)
      forbid(report, at, 'unless the schema outside has it too', 'add it there.');
  };
  for (const keyword of BRANCH_LISTS) {
    const list = node[keyword];
    if (Array.isArray(list)) list.forEach((branch, index) => descend(branch, outside, [...path, keyword, index]));
  }
  descend(node.not, outside, [...path, 'not']);
  if (node === outside) return;
  descend(node.items, outside.items, [...path, 'items']);
  const declared = isMap(outside.properties) ? outside.properties : {};
  if (!isMap(node.properties) || Object.keys(declared).some(isUnknownKey)) return;
  for (const [key, inner] of Object.entries(node.properties)) {
    if (!isUnknownKey(key)) descend(inner, own(declared, key), [...path, 'properties', key]);
  }
}

export function checkRoot(node: ValueMap, hasStatus: boolean, report: Report): void {
  if (node.type) requireType(node, 'object', [], 'at the root', report);
  for (const keyword of Object.keys(node).filter((key) => has(node, key))) {
    if (keyword === 'nullable' || keyword === 'additionalProperties') forbid(report, [keyword], 'at the root');
    if (hasStatus && NOT_BESIDE_STATUS.test(keyword))
      forbid(report, [keyword], 'at the root, given a status subresource');
  }
  checkComplete(node, node, [], report);
  const metadata = isMap(node.properties) ? literalNode(node.properties.metadata) : undefined;
  if (metadata === undefined) return;
  const where = "in the root's metadata, where only name and generateName can be constrained";
  for (const keyword of Object.keys(metadata)) {
    if (/^(type|properties|default|example|externalDocs)$/.test(keyword) || !has(metadata, keyword)) continue;
    forbid(report, ['properties', 'metadata', keyword], where);
  }
  for (const key of isMap(metadata.properties) ? Object.keys(metadata.properties) : []) {
    if (key === 'name' || key === 'generateName' || isUnknownKey(key)) continue;
    forbid(report, ['properties', 'metadata', 'properties', key], where);
  }
}

function checkResource(node: ValueMap, place: SchemaPosition, report: Report): void {
  for (const [key, type] of Object.entries(META_TYPES)) {
    const property = isMap(node.properties) ? literalNode(node.properties[key]) : undefined;
    if (property !== undefined) requireType(property, type, ['properties', key], `for an object's ${key}`, report);
  }
  if (node[EMBEDDED] !== true) return;
  requireType(node, 'object', [], 'for an embedded resource', report);
  if (place.meta) forbid(report, [EMBEDDED], "inside an object's metadata");
  if (has(node, 'additionalProperties')) forbid(report, ['additionalProperties'], 'in an embedded resource');
  if (node[PRESERVE] === true || has(node, 'properties')) return;
  report(requiredField, ['properties'], 'An embedded resource needs fields.', `list them, or set ${PRESERVE}: true.`);
}

/** For a node outside any branch. */
export function checkShape(node: ValueMap, place: SchemaPosition, report: Report): void {
  if (node.type) {
    checkChoice(node, 'type', SCHEMA_TYPES, report);
  } else if (node[INT_OR_STRING] !== true && node[PRESERVE] !== true) {
    report(requiredField, ['type'], 'Each part of a schema needs a type.', `set it, or set ${PRESERVE}: true.`);
  }
  if (node.type === 'array' && !isMap(node.items) && !Array.isArray(node.items)) {
    report(requiredField, ['items'], 'An array needs a schema for its items.', 'set it.');
  }
  if (node[INT_OR_STRING] === true) {
    for (const other of [PRESERVE, EMBEDDED])
      if (node[other] === true) forbid(report, [other], `beside ${INT_OR_STRING}`);
  }
  if ((node.additionalProperties ?? true) !== true && has(node, 'properties')) {
    forbid(report, ['additionalProperties'], 'beside properties', 'remove one of the two.');
  }
  if (place.root || node[EMBEDDED] === true) checkResource(node, place, report);
}
