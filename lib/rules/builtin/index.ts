import type { RuleInfo } from '../../core/finding';
import { builtinKind, builtinType } from '../../schema/builtin';
import { Field } from '../../schema/field';
import { type Visitor, walk } from '../../schema/walk';
import { checkBuiltinMetadata, checkMetadataOfCustomResource, METADATA_CHECKS, METADATA_RULES } from './metadata';
import { all, type Check, ROW_RULES, type TypeChecks } from './rows';

export const BUILTIN_RULES: readonly RuleInfo[] = [...ROW_RULES, ...METADATA_RULES];

const TABLES: readonly TypeChecks[] = [METADATA_CHECKS];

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
