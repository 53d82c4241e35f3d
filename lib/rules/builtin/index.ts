import { oncePer } from '../../core/once';
import { builtinKind, builtinType, pulledKind } from '../../schema/builtin';
import { Field } from '../../schema/field';
import { type Visitor, walk } from '../../schema/walk';
import { all, type Check, type TypeChecks } from './dsl/values';
import { checkBuiltinMetadata, checkMetadataOfCustomResource, METADATA_CHECKS } from './metadata';
import { POD_CHECKS } from './pod';
import { WORKLOAD_CHECKS } from './workloads';

/** The tables that load when an object first holds one of their types. A test keeps each pattern true to its table. */
export const TABLES_BY_NEED: readonly (readonly [types: RegExp, load: () => TypeChecks])[] = [
  [/^(rbac|certificates)\./, () => (require('./access') as typeof import('./access')).ACCESS_CHECKS],
  [/^admissionregistration\./, () => (require('./admission') as typeof import('./admission')).ADMISSION_CHECKS],
  [
    /^(apiregistration|coordination|events|flowcontrol|node|resource|scheduling)\.|^core\.v1\.(Event|Namespace|NodeSpec)/,
    () => (require('./cluster') as typeof import('./cluster')).CLUSTER_CHECKS,
  ],
  [/^core\.v1\.(ConfigMap|Secret)$/, () => (require('./config') as typeof import('./config')).CONFIG_CHECKS],
  [
    /^(discovery|networking)\.|^core\.v1\.(Service|Endpoints)$/,
    () => (require('./network') as typeof import('./network')).NETWORK_CHECKS,
  ],
  [
    /^(autoscaling|policy)\.|^core\.v1\.(LimitRange|ResourceQuota)/,
    () => (require('./policy') as typeof import('./policy')).POLICY_CHECKS,
  ],
  [/^storage\.|^core\.v1\.PersistentVolume/, () => (require('./storage') as typeof import('./storage')).STORAGE_CHECKS],
];

/** All that the tables have for a built-in type. More than one may have something. */
const checkOfType = oncePer((name: string): Check => {
  const loaded = TABLES_BY_NEED.flatMap(([types, load]) => (types.test(name) ? [load()] : []));
  return all(...[...loaded, METADATA_CHECKS, POD_CHECKS, WORKLOAD_CHECKS].flatMap((table) => table[name] ?? []));
});

const visit: Visitor = (field, schema) => {
  if (schema.name !== undefined) checkOfType(schema.name)(field);
};

/** Checks a whole object of a built-in kind, as the user wrote it. */
export function checkBuiltin(root: Field): void {
  const [apiVersion, name] = [root.get('apiVersion').text ?? '', root.get('kind').text ?? ''];
  const kind = builtinKind(apiVersion, name) ?? pulledKind(apiVersion, name, root.context.target);
  if (kind !== undefined) checkBuiltinMetadata(root.get('metadata'), kind.type, kind.namespaced);
  walk(root, visit);
}

/** Checks the `metadata` of a custom resource, whether or not its CRD is known. */
export function checkCustomMetadata(root: Field, namespaced = true): void {
  const properties = { metadata: builtinType('meta.v1.ObjectMeta', root.context.target) };
  const metadata = Field.root(root.value ?? null, { properties }, root.context).get('metadata');
  checkMetadataOfCustomResource(metadata, root.get('apiVersion').text ?? '', namespaced);
  walk(metadata);
}
