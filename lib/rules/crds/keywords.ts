import type { Path } from '../../core/path';
import { didYouMean } from '../../core/suggest';
import { Unknown } from '../../core/unknown';
import { isMap, own, type Value, type ValueMap } from '../../core/value';
import { builtinType, NEWEST_MINOR } from '../../schema/builtin';
import { PRESERVE } from '../../schema/crd/custom-schema';
import { type CheckContext, Field } from '../../schema/field';
import { isValidPattern } from '../../schema/formats/pattern';
import { duplicateItem, invalidFormat, requiredField, unknownField, wrongType } from '../../schema/rules';
import { childSchema, CRD_SCHEMA, type Schema } from '../../schema/schema';
import { walk } from '../../schema/walk';
import { below, filtered } from '../custom-resources/contexts';
import { droppedField } from '../custom-resources/rules';
import { invalidSchema } from './rules';
import { has, type Report } from './schema-position';

const UNSUPPORTED: Readonly<Record<string, string>> = {
  $ref: 'write out the schema that it refers to.',
  $schema: 'remove it.',
  id: 'remove it.',
  additionalItems: 'remove it.',
  definitions: 'write out each definition where it is used.',
  dependencies: 'say it with x-kubernetes-validations.',
  patternProperties: 'use additionalProperties, and x-kubernetes-validations for the keys.',
  uniqueItems: 'use x-kubernetes-list-type: set.',
};

/** A quick pass for what nearly all keywords of a real CRD are. */
export function isOrdinary(keyword: string, value: Value | undefined): boolean {
  switch (keyword) {
    case 'type':
    case 'description':
    case 'format':
    case 'x-kubernetes-map-type':
    case 'x-kubernetes-list-type':
      return typeof value === 'string';
    case 'properties':
    case 'items':
    case 'additionalProperties':
      return isMap(value);
    case 'required':
    case 'x-kubernetes-list-map-keys':
      return Array.isArray(value) && value.every((key) => typeof key === 'string');
    case 'enum':
    case 'anyOf':
      return Array.isArray(value);
    case 'pattern':
      return typeof value === 'string' && isValidPattern(value);
    case 'x-kubernetes-int-or-string':
    case 'x-kubernetes-preserve-unknown-fields':
      return value === true;
    case 'minimum':
    case 'maximum':
    case 'minLength':
    case 'maxLength':
    case 'minItems':
    case 'maxItems':
      return Number.isSafeInteger(value);
    default:
      return keyword === 'default';
  }
}

/** Whether the server can decode the keyword. Schemas inside it are left to their own turn. */
export function decodeKeyword(
  node: ValueMap,
  keyword: string,
  path: Path,
  context: CheckContext,
  undeclared: boolean,
): boolean {
  const { properties } = builtinType(CRD_SCHEMA, context.target);
  const schema: Schema = { builtin: true, type: 'object', properties };
  const here = below(context, path);
  let decodes = true;
  const watched = filtered(here, (rule, at) => {
    // Server-side apply does not look this far in, and Go's decoder passes over what it doesn't know.
    if (undeclared && rule === unknownField && context.target.kubernetes <= NEWEST_MINOR) {
      const owner = at.length === 1 ? schema : childSchema(schema, keyword);
      const fix = didYouMean(String(at.at(-1)), Object.keys((owner?.items ?? owner)?.properties ?? {})) ?? 'remove it.';
      const message = 'There is no such keyword, and the server would drop it without a word.';
      here.reporter.report(droppedField, at, message, fix);
      return false;
    }
    if (rule === requiredField || (undeclared && rule === duplicateItem)) return false;
    decodes = false;
    return true;
  });
  walk(Field.root({ [keyword]: node[keyword] ?? null }, schema, watched));
  return decodes;
}

/** What the server refuses in a keyword, whatever stands beside it. */
export function checkKeyword(node: ValueMap, keyword: string, report: Report): void {
  const value = node[keyword];
  if (value === null || value instanceof Unknown) return;
  const instead = own(UNSUPPORTED, keyword);
  if (instead !== undefined && has(node, keyword)) {
    report(invalidSchema, [keyword], `A CRD's schema may not use ${keyword}.`, instead);
  } else if (keyword === 'pattern' && typeof value === 'string') {
    const fix = 'use RE2 syntax: no lookaround or backreference.';
    report(invalidFormat, [keyword], 'Go cannot compile this pattern.', fix);
  } else if (keyword === PRESERVE && value === false) {
    report(invalidSchema, [keyword], 'This keyword must be true or missing.', 'remove it.');
  } else if (keyword === 'items' && Array.isArray(value) && (value.length > 0 || node.type === 'array')) {
    report(invalidSchema, [keyword], 'All items must have one schema.', 'write a schema in place of the list.');
  } else if (keyword === 'additionalProperties' && typeof value !== 'boolean') {
    report(wrongType, [keyword], 'This keyword takes a schema, true or false.', 'write a schema.');
  }
}
