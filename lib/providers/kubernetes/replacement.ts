/** The fields that the server won't let an update change. test/cluster/release/immutable-fields.test.ts asks it. */
import { rewriteEntries, rewriteItems, without } from '../../core/rewrite';
import { isMap, own, type Value, valueAt, type ValueMap } from '../../core/value';
import type { ObjectId } from '../../kubernetes/identity';
import { withoutDefaults } from './written-defaults';

/** When this changes, the object must be made anew. */
export interface ImmutablePart {
  /** Tells the parts of one object apart, in Terraform addresses. */
  readonly name: string;
  /** For messages. */
  readonly fields: string;
  readonly value: Value;
  /** It is all that the object does or holds, as a Job's spec is, so that a token in it is meant to replace it. */
  readonly isContent?: boolean;
  /** Leaving out the defaults changed nothing in it. */
  readonly isAsWritten?: boolean;
}

type Parts = (object: ValueMap) => ImmutablePart[];

export const MAIN_PART = 'replacement';

/** Takes the paths of fields. One that ends in `?` may be set, and only then no longer changed. */
function fields(...paths: string[]): Parts {
  const [always, onceSet] = [paths.filter((path) => !path.endsWith('?')), paths.filter((path) => path.endsWith('?'))];
  const read = (object: ValueMap, some: readonly string[]): ValueMap => {
    const found: ValueMap = {};
    for (const steps of some.map((path) => path.split('.'))) {
      const value = valueAt(object, ...steps);
      if (value !== undefined) found[steps.at(-1) as string] = value;
    }
    return withoutDefaults(found) as ValueMap;
  };
  return (object) => [
    ...(always.length > 0 ? [{ name: MAIN_PART, fields: always.join(', '), value: read(object, always) }] : []),
    ...onceSet.flatMap((marked) => {
      const path = marked.slice(0, -1);
      return Object.entries(read(object, [path])).map(([name, value]) => ({ name, fields: path, value }));
    }),
  ];
}

/** All of the spec, but for what `fixed` takes out. */
function specWithout(fixed: (spec: ValueMap) => ValueMap, isContent?: boolean): Parts {
  return ({ spec = null }) => {
    const plain = withoutDefaults(spec);
    const value = isMap(plain) ? fixed(plain) : plain;
    return [{ name: MAIN_PART, fields: 'spec', value, isContent, isAsWritten: plain === spec }];
  };
}

const EDITABLE_IN_JOB = [
  'activeDeadlineSeconds',
  'backoffLimit',
  'parallelism',
  'podReplacementPolicy',
  'suspend',
  'ttlSecondsAfterFinished',
];

const EDITABLE_IN_VOLUME = [
  'accessModes',
  'capacity',
  'claimRef',
  'mountOptions',
  'nodeAffinity',
  'persistentVolumeReclaimPolicy',
  'storageClassName',
  'volumeAttributesClassName',
];

function fixedInPod(spec: ValueMap): ValueMap {
  const withoutImage = (container: Value): Value => (isMap(container) ? without(container, 'image') : container);
  return rewriteEntries(without(spec, 'activeDeadlineSeconds'), (value, key) =>
    (key === 'containers' || key === 'initContainers') && Array.isArray(value)
      ? rewriteItems(value, withoutImage)
      : value,
  );
}

const all =
  (...several: Parts[]): Parts =>
  (object) =>
    several.flatMap((parts) => parts(object));

const frozenData: Parts = (object) => {
  if (object.immutable !== true) return [];
  const value = without(object, 'apiVersion', 'kind', 'metadata', 'immutable');
  return [{ name: MAIN_PART, fields: 'data', value, isContent: true, isAsWritten: true }];
};

const secretType: Parts = ({ type = 'Opaque' }) => [{ name: 'type', fields: 'type', value: type }];

/** The server allocates an address that is left out, and the user may then write it down. */
const serviceAddress: Parts = (object) => {
  const headless = valueAt(object, 'spec', 'clusterIP') === 'None';
  return [
    { name: MAIN_PART, fields: 'spec.clusterIP', value: headless },
    ...(headless ? [] : fields('spec.clusterIP?')(object)),
  ];
};

const selector = fields('spec.selector');
const roleRef = fields('roleRef');
const wholeSpec = fields('spec');

const IMMUTABLE: Readonly<Record<string, Parts>> = {
  '/ConfigMap': frozenData,
  '/PersistentVolume': all(
    specWithout((spec) => without(spec, ...EDITABLE_IN_VOLUME)),
    fields('spec.nodeAffinity?'),
  ),
  '/PersistentVolumeClaim': fields(
    'spec.accessModes',
    'spec.selector',
    'spec.volumeMode',
    'spec.dataSource?',
    'spec.dataSourceRef?',
    'spec.storageClassName?',
    'spec.volumeName?',
  ),
  '/Pod': specWithout(fixedInPod, true),
  '/ResourceQuota': fields('spec.scopes'),
  '/Secret': all(frozenData, secretType),
  '/Service': all(serviceAddress, fields('spec.loadBalancerClass?')),
  'apiextensions.k8s.io/CustomResourceDefinition': fields('spec.scope', 'spec.names.kind'),
  'apps/DaemonSet': selector,
  'apps/Deployment': selector,
  'apps/ReplicaSet': selector,
  'apps/StatefulSet': fields(
    'spec.selector',
    'spec.serviceName',
    'spec.podManagementPolicy',
    'spec.volumeClaimTemplates',
  ),
  'batch/Job': specWithout((spec) => without(spec, ...EDITABLE_IN_JOB), true),
  'discovery.k8s.io/EndpointSlice': fields('addressType'),
  'networking.k8s.io/IngressClass': fields('spec.controller'),
  'node.k8s.io/RuntimeClass': fields('handler'),
  'rbac.authorization.k8s.io/ClusterRoleBinding': roleRef,
  'rbac.authorization.k8s.io/RoleBinding': roleRef,
  'resource.k8s.io/ResourceClaim': wholeSpec,
  'resource.k8s.io/ResourceClaimTemplate': wholeSpec,
  'scheduling.k8s.io/PriorityClass': fields('value', 'preemptionPolicy'),
  'storage.k8s.io/CSIDriver': fields('spec.attachRequired', 'spec.volumeLifecycleModes'),
  'storage.k8s.io/CSIStorageCapacity': fields('nodeTopology', 'storageClassName'),
  'storage.k8s.io/StorageClass': fields('provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode'),
  'storage.k8s.io/VolumeAttributesClass': fields('driverName', 'parameters'),
};

/** Takes an object as the server will store it. */
export function immutableParts(object: ValueMap, { group, kind }: ObjectId): ImmutablePart[] {
  return own(IMMUTABLE, `${group}/${kind}`)?.(object) ?? [];
}
