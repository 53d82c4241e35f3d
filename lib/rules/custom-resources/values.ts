import { didYouMean } from '../../core/suggest';
import { isMap, type Value } from '../../core/value';
import { API_VERSION, KIND_NAME } from '../../kubernetes/formats/names';
import { checkFormat } from '../../kubernetes/formats/openapi';
import { builtinType } from '../../schema/builtin';
import { checkConstraints } from '../../schema/constraints';
import type { CustomSchema } from '../../schema/crd/custom-schema';
import { type CheckContext, Field } from '../../schema/field';
import { unknownField, wrongType } from '../../schema/rules';
import { type Visitor, walk } from '../../schema/walk';
import { requiredForm, requiredName } from '../builtin/dsl/relations';
import { fields } from '../builtin/dsl/values';
import { embeddedMetadata } from '../builtin/metadata';
import { checkAlternatives, meetsToken } from './alternatives';
import { below, watch } from './contexts';
import { droppedField } from './rules';

const typeMeta = fields({ apiVersion: requiredForm(API_VERSION), kind: requiredName(KIND_NAME) });

/** An object inside another, where its CRD says `x-kubernetes-embedded-resource`. */
function checkEmbeddedResource(resource: Field): void {
  typeMeta(resource);
  const { value = null, path, context } = resource.get('metadata');
  const metadata = Field.root(value, builtinType('meta.v1.ObjectMeta', context.target), below(context, path));
  walk(metadata);
  embeddedMetadata(metadata);
}

// Most CRDs have no CEL.
const celRules = (): typeof import('./cel-rules') => require('./cel-rules');

function refusesNull(schema: CustomSchema | undefined): boolean {
  if (schema === undefined || schema.opaque) return false;
  return Boolean(schema.enum?.length || (!schema.nullable && (schema.type ?? schema['x-kubernetes-int-or-string'])));
}

function checkChild(child: Field, owner: CustomSchema): void {
  const { name } = child;
  if (child.value === null && refusesNull(child.schema)) {
    child.report(wrongType, 'The CRD does not take null here.', 'remove it, or give it a value.');
  }
  if (name === undefined || child.schema !== undefined) return;
  if (owner.dropsUndeclared) {
    const fix = didYouMean(name, Object.keys(owner.properties ?? {})) ?? 'remove it, or add it to the CRD.';
    child.report(droppedField, 'The CRD has no such field, and the server would drop it without a word.', fix);
  } else if (owner.type === undefined && owner.additionalProperties === false) {
    child.report(unknownField, 'The CRD has no such field.', 'remove it.');
  }
}

function checkNode(field: Field, schema: CustomSchema, visit: Visitor): void {
  if (schema.partial) field.unchecked("Part of the CRD's schema for this is a token, or is malformed.");
  checkConstraints(field, schema);
  const { text } = field;
  if (text !== undefined && schema.format !== undefined) checkFormat(field, text, schema.format);
  checkAlternatives(field, schema, visitBranch);
  if (typeof field.value !== 'object') return;
  for (const child of isMap(field.value) ? field.entries : field.items) {
    checkChild(child, schema);
    // The walker goes no further than a node with no type.
    if (schema.type === undefined) walk(child, visit);
  }
}

const visitBranch: Visitor = (field, schema) => {
  if (meetsToken(field, schema)) field.unchecked("Whether this fits the CRD's alternatives depends on a token.");
  checkNode(field, schema, visitBranch);
};

interface ValueOptions {
  /** The value is a whole custom resource, whose apiVersion, kind and metadata are checked elsewhere. */
  readonly whole?: boolean;
  /** It is a default, which the server also holds against transition rules as its own old value. */
  readonly isDefault?: boolean;
}

/** Checks a value against a node of a CRD's schema, and then against its CEL rules. */
export function checkValue(value: Value, schema: CustomSchema, context: CheckContext, options: ValueOptions): void {
  const { watched, hasErrors } = watch(context);
  const ruled: Field[] = [];
  const visit: Visitor = (field, node: CustomSchema) => {
    checkNode(field, node, visit);
    if (node.resource && !(options.whole && field.parent === undefined)) checkEmbeddedResource(field);
    if (node['x-kubernetes-validations']?.length) ruled.push(field);
  };
  walk(Field.root(value, schema, watched), visit);
  if (ruled.length > 0) celRules().checkRules(ruled, context, { ...options, hasFaults: hasErrors() });
}
