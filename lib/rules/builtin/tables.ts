import { oncePer } from '../../core/once';
import { all, type Check, type TypeChecks } from './dsl/values';
import { METADATA_CHECKS } from './metadata';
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
export const checkOfType = oncePer((name: string): Check => {
  const loaded = TABLES_BY_NEED.flatMap(([types, load]) => (types.test(name) ? [load()] : []));
  return all(...[...loaded, METADATA_CHECKS, POD_CHECKS, WORKLOAD_CHECKS].flatMap((table) => table[name] ?? []));
});
