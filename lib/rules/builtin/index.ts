import type { RuleInfo } from '../../core/finding';
import { builtinKind, builtinType } from '../../schema/builtin';
import { Field } from '../../schema/field';
import { type Visitor, walk } from '../../schema/walk';
import { ACCESS_CHECKS } from './access';
import { ADMISSION_CHECKS } from './admission';
import { invalidExpression } from './admission/expression';
import { CLUSTER_CHECKS } from './cluster';
import { CONFIG_CHECKS, invalidDataKey } from './config';
import { checkBuiltinMetadata, checkMetadataOfCustomResource, METADATA_CHECKS, METADATA_RULES } from './metadata';
import { NETWORK_CHECKS } from './network';
import { POLICY_CHECKS } from './policy';
import { POD_CHECKS, POD_RULES } from './pod';
import { all, type Check, ROW_RULES, type TypeChecks } from './rows';
import { WORKLOAD_CHECKS, WORKLOAD_RULES } from './workloads';
import { STORAGE_CHECKS } from './storage';

export const BUILTIN_RULES: readonly RuleInfo[] = [
  ...ROW_RULES,
  ...METADATA_RULES,
  ...POD_RULES,
  ...WORKLOAD_RULES,
  invalidDataKey,
  invalidExpression,
];

const TABLES: readonly TypeChecks[] = [
  ACCESS_CHECKS,
  ADMISSION_CHECKS,
  CLUSTER_CHECKS,
  CONFIG_CHECKS,
  NETWORK_CHECKS,
  POLICY_CHECKS,
  STORAGE_CHECKS,
  METADATA_CHECKS,
  POD_CHECKS,
  WORKLOAD_CHECKS,
];

/** More than one table may have a check for a type. */
const TYPE_CHECKS = new Map<string, Check>();
for (const [type, check] of TABLES.flatMap((table) => Object.entries(table))) {
  const earlier = TYPE_CHECKS.get(type);
  TYPE_CHECKS.set(type, earlier ? all(earlier, check) : check);
}

const visit: Visitor = (field, schema) => {
  if (schema.name !== undefined) TYPE_CHECKS.get(schema.name)?.(field);
};

/** Checks a whole object of a built-in kind, as the user wrote it. */
export function checkBuiltin(root: Field): void {
  const kind = builtinKind(root.get('apiVersion').text ?? '', root.get('kind').text ?? '');
  if (kind !== undefined) checkBuiltinMetadata(root.get('metadata'), kind.type, kind.namespaced);
  walk(root, visit);
}

/** Checks the `metadata` of a custom resource, whether or not its CRD is known. */
export function checkCustomMetadata(root: Field, namespaced = true): void {
  const properties = { metadata: builtinType('meta.v1.ObjectMeta', root.context.minor) };
  const metadata = Field.root(root.value ?? null, { properties }, root.context).get('metadata');
  checkMetadataOfCustomResource(metadata, root.get('apiVersion').text ?? '', namespaced);
  walk(metadata);
}
