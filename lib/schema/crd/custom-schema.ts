import { oncePerObject } from '../../core/once';
import { isUnknownKey } from '../../core/unknown';
import { isMap, own, put, unknownsIn, type Value, type ValueMap } from '../../core/value';
import type { CelRule, Schema } from '../schema';

/** A node of a CRD's schema in a form that checks can trust: what is malformed or a token is left out. */
export interface CustomSchema extends Schema {
  readonly properties?: Readonly<Record<string, CustomSchema>>;
  readonly additionalProperties?: CustomSchema | boolean;
  readonly items?: CustomSchema;
  readonly allOf?: readonly CustomSchema[];
  readonly anyOf?: readonly CustomSchema[];
  readonly oneOf?: readonly CustomSchema[];
  readonly not?: CustomSchema;
  /** Not even the value's shape can be told. */
  readonly opaque?: boolean;
  /** Some constraint was left out. */
  readonly partial?: boolean;
  /** It describes a whole object, with apiVersion, kind and metadata: the root, or an embedded resource. */
  readonly resource?: boolean;
  /** The server takes undeclared fields here, and then drops them. */
  readonly dropsUndeclared?: boolean;
}

export const SCHEMA_TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
export const PRESERVE = 'x-kubernetes-preserve-unknown-fields';

type Test = (value: Value) => boolean;

const isText: Test = (value) => typeof value === 'string';
const isFlag: Test = (value) => typeof value === 'boolean';
const isNumber: Test = (value) => typeof value === 'number' || typeof value === 'bigint';
const isTexts: Test = (value) => Array.isArray(value) && value.every(isText);
const isPlainMap = (value: Value): value is ValueMap => isMap(value) && !Object.keys(value).some(isUnknownKey);

const SHAPE: Readonly<Record<string, Test>> = {
  type: (value) => value === '' || SCHEMA_TYPES.some((type) => type === value),
  format: isText,
  nullable: isFlag,
  properties: isPlainMap,
  [PRESERVE]: isFlag,
  'x-kubernetes-int-or-string': isFlag,
  'x-kubernetes-embedded-resource': isFlag,
  'x-kubernetes-list-type': isText,
  'x-kubernetes-list-map-keys': isTexts,
};

const CONSTRAINTS: Readonly<Record<string, Test>> = {
  required: isTexts,
  enum: (value) => Array.isArray(value) && unknownsIn(value).length === 0,
  pattern: isText,
  minimum: isNumber,
  maximum: isNumber,
  exclusiveMinimum: isFlag,
  exclusiveMaximum: isFlag,
  multipleOf: isNumber,
  minLength: isNumber,
  maxLength: isNumber,
  minItems: isNumber,
  maxItems: isNumber,
  minProperties: isNumber,
  maxProperties: isNumber,
  allOf: Array.isArray,
  anyOf: Array.isArray,
  oneOf: Array.isArray,
  'x-kubernetes-validations': Array.isArray,
};

const OPAQUE: CustomSchema = { opaque: true, partial: true, nullable: true };
const TEXT: ValueMap = { type: 'string' };

/** What the nodes above pass down. */
interface Inherited {
  readonly root?: boolean;
  /** Below a node that keeps unknown fields, server-side apply refuses none. */
  readonly lenient?: boolean;
  /** The items of a list that keeps unknown fields keep them too. */
  readonly keeps?: boolean;
}

function readRule(entry: Value): CelRule[] {
  if (!isPlainMap(entry) || typeof entry.rule !== 'string') return [];
  const text = (value: Value | undefined): string | undefined =>
    typeof value === 'string' && value.trim() !== '' ? value : undefined;
  if (!isFlag(entry.optionalOldSelf ?? false)) return [];
  return [
    {
      rule: entry.rule,
      message: text(entry.message),
      messageExpression: text(entry.messageExpression),
      fieldPath: text(entry.fieldPath),
      optionalOldSelf: entry.optionalOldSelf === true,
    },
  ];
}

/** Metadata's own form is checked as that of any object, so a CRD can only add constraints to it. */
function withResourceFields(properties: ValueMap): ValueMap {
  const { metadata = {} } = properties;
  if (!isMap(metadata)) return { apiVersion: TEXT, kind: TEXT, ...properties };
  const declared = metadata.properties ?? {};
  const fields = isMap(declared) ? { name: TEXT, generateName: TEXT, ...declared } : declared;
  const open = { ...metadata, type: 'object', [PRESERVE]: true, properties: fields };
  return { apiVersion: TEXT, kind: TEXT, ...properties, metadata: open };
}

function readProperties(declared: ValueMap, inherited: Inherited): Record<string, CustomSchema> {
  const properties: Record<string, CustomSchema> = {};
  for (const [key, child] of Object.entries(declared)) put(properties, key, readNode(child, inherited));
  return properties;
}

/** Reads its properties on first use: an object touches little of a large CRD. */
class SchemaNode implements CustomSchema {
  private expanded?: Record<string, CustomSchema>;

  constructor(
    private readonly declared: ValueMap | undefined,
    private readonly lenient: boolean,
  ) {}

  get properties(): Record<string, CustomSchema> | undefined {
    return this.declared && (this.expanded ??= readProperties(this.declared, { lenient: this.lenient }));
  }
}

/** The keywords that can be read, and `partial` if others can't. Undefined where the shape can't be told. */
function readKeywords(node: ValueMap): ValueMap | undefined {
  const keywords: ValueMap = {};
  for (const [key, value] of Object.entries(node)) {
    const test = own(SHAPE, key) ?? own(CONSTRAINTS, key);
    if (test === undefined || value === null || value === '') continue;
    if (test(value)) keywords[key] = value;
    else if (Object.hasOwn(SHAPE, key)) return undefined;
    else keywords.partial = true;
  }
  return keywords;
}

function readNode(node: Value, inherited: Inherited): CustomSchema {
  const read = isPlainMap(node) ? readKeywords(node) : undefined;
  if (!isMap(node) || read === undefined) return OPAQUE;
  const { properties, ...keywords } = read;
  const { items = null, not = null, additionalProperties: extra = null } = node;
  if (extra !== null && typeof extra !== 'boolean' && !isMap(extra)) return OPAQUE;

  const resource = inherited.root === true || keywords['x-kubernetes-embedded-resource'] === true;
  const keeps = keywords[PRESERVE] === true || inherited.keeps === true;
  const lenient = keeps || inherited.lenient === true;
  const listed = isMap(properties) && Object.keys(properties).length > 0 ? properties : undefined;
  const declared = resource ? withResourceFields(listed ?? {}) : listed;
  const dropsUndeclared = keywords.type === 'object' && !keeps && extra === null && (lenient || !declared);
  const branches = (list: Value | undefined): CustomSchema[] | undefined =>
    Array.isArray(list) && list.length > 0 ? list.map((branch) => readNode(branch, {})) : undefined;
  const entries = keywords['x-kubernetes-validations'];
  const rules = Array.isArray(entries) ? entries.flatMap(readRule) : undefined;

  return Object.assign(new SchemaNode(declared, lenient), keywords, {
    resource,
    dropsUndeclared,
    partial: keywords.partial === true || (Array.isArray(entries) && entries.length !== rules?.length),
    default: node.default ?? undefined,
    items: items === null ? undefined : readNode(items, { lenient, keeps }),
    additionalProperties: isMap(extra) ? readNode(extra, { lenient }) : (extra ?? undefined),
    allOf: branches(keywords.allOf),
    anyOf: branches(keywords.anyOf),
    oneOf: branches(keywords.oneOf),
    not: not === null ? undefined : readNode(not, {}),
    [PRESERVE]: (keeps && extra !== false) || dropsUndeclared,
    'x-kubernetes-validations': rules,
  });
}

/** Reads a CRD's `openAPIV3Schema`. */
export const readRootSchema = oncePerObject((spelled: Schema | ValueMap) =>
  readNode(spelled as ValueMap, { root: true }),
);

/** Reads a node below the root, without regard to those above it. */
export function readInnerSchema(spelled: ValueMap): CustomSchema {
  return readNode(spelled, {});
}
