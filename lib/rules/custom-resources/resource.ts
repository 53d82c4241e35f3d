import { type Reporter, SILENT } from '../../core/finding';
import { rewriteEntries, rewriteItems, without } from '../../core/rewrite';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import type { CrdVersion } from '../../schema/crd';
import { type CustomSchema, readRootSchema } from '../../schema/crd/custom-schema';
import { withDefaults } from '../../schema/crd/defaults';
import { type CheckContext, Field } from '../../schema/field';
import { wrongType } from '../../schema/rules';
import { childSchema } from '../../schema/schema';
import { walk } from '../../schema/walk';
import { range } from '../builtin/dsl/values';
import type { CheckedObject } from '../checked-object';
import { VIA_HELM } from '../providers/via-helm-advice';
import { filtered, watch } from './contexts';
import { checkRequestSize } from './request-size';
import { statusLeftOut } from './rules';
import { checkValue } from './values';

/** A CRD can constrain only these parts of the metadata. */
function withNamesOnly(object: ValueMap, context: CheckContext): ValueMap {
  const metadata: ValueMap = {};
  for (const key of ['name', 'generateName']) {
    const { value = null, isUnknown, text } = Field.root(object, undefined, context).at('metadata', key);
    if (isUnknown || text) metadata[key] = value;
  }
  return { ...object, metadata };
}

/** The server only decodes a status that it won't store. That tells no integer from a fraction, nor int-or-string. */
function checkStatusDecodes(object: ValueMap, schema: CustomSchema, context: CheckContext): void {
  const decoding = filtered(context, (rule, path) => {
    const node = path.reduce<CustomSchema | undefined>(
      (outer, step) => (typeof step === 'number' ? outer?.items : childSchema(outer, step)),
      schema,
    );
    const isFraction = node?.type === 'integer' && typeof valueAt(object, ...path) === 'number';
    return rule !== wrongType || !(isFraction || node?.['x-kubernetes-int-or-string']);
  });
  walk(Field.root({ status: object.status ?? null }, schema, decoding));
}

const replicaCount = range(0, 2 ** 31 - 1);

function checkReplicas(replicas: Field): void {
  // Where the schema says integer, the walker has reported any other type.
  if (replicas.isSet && replicas.schema?.type !== 'integer' && !Number.isInteger(replicas.number)) {
    const message = 'The scale subresource reads this field, which must be an integer.';
    replicas.report(wrongType, message, 'write an integer.');
  }
  if (replicas.schema?.minimum === undefined || (replicas.number ?? 0) >= replicas.schema.minimum)
    replicaCount(replicas);
}

function validate(object: ValueMap, schema: CustomSchema, version: CrdVersion, context: CheckContext): void {
  const defaulted = withDefaults(withNamesOnly(object, context), schema) as ValueMap;
  const validated = version.hasStatusSubresource ? without(defaulted, 'status') : defaulted;
  checkValue(validated, schema, context, { whole: true });
  if (version.replicasPath) checkReplicas(Field.root(validated, schema, context).at(...version.replicasPath));
}

function withoutNulls(value: Value): Value | undefined {
  if (Array.isArray(value)) return rewriteItems(value, withoutNulls);
  return isMap(value) ? rewriteEntries(value, withoutNulls) : (value ?? undefined);
}

/** `kubernetes_manifest` sends no null and no status, and an object that is valid as written may need them. */
function validateAsSent({ object, context }: CheckedObject, schema: CustomSchema, version: CrdVersion): void {
  const written = withNamesOnly(version.hasStatusSubresource ? without(object, 'status') : object, context);
  const sent = withoutNulls(without(written, 'status')) as ValueMap;
  if (sent === written) return;
  const report: Reporter['report'] = (rule, path, message, fix) => {
    if (rule.severity !== 'error') return;
    const cause = 'kubernetes_manifest leaves out nulls and the status, and the object is invalid without them.';
    context.reporter.report(rule, path, `${cause} ${message}`, `${fix} Or ${VIA_HELM}.`);
  };
  validate(sent, schema, version, { ...context, reporter: { ...SILENT, report } });
}

/** Checks a custom resource against its CRD. Its top-level `metadata` is checked elsewhere. */
export function checkCustomResource(subject: CheckedObject, version: CrdVersion): void {
  const { object, context, delivery } = subject;
  checkRequestSize(subject);
  const schema = version.schema && readRootSchema(version.schema);
  if (schema === undefined || schema.opaque) {
    return context.reporter.unchecked([], "The CRD's schema is missing, malformed or a token.");
  }
  const status = Field.root(object, schema, context).get('status');
  if (version.hasStatusSubresource) {
    if (status.isSet) checkStatusDecodes(object, schema, context);
  } else if (status.isFilled && delivery === 'manifest') {
    const message =
      "The CRD has no status subresource, so this would be stored, but kubernetes_manifest can't send it.";
    status.report(statusLeftOut, message, `remove it, or if it matters, ${VIA_HELM}.`);
  }
  const { watched, hasErrors } = watch(context);
  validate(object, schema, version, watched);
  if (!hasErrors() && delivery === 'manifest') validateAsSent(subject, schema, version);
}
