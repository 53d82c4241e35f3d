import type { TerraformMetaArguments, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { assertArgument, assertOptions } from '../../core/arguments';
import type { Path } from '../../core/path';
import type { core } from '../../kubernetes/types/generated/types';
import type { KubeObject } from '../../kubernetes/types/kube-object';
import { SafeManifest } from '../manifest/safe-manifest';
import { below, given, madeFrom, mergeOver, plain } from '../props/from-prop';
import { internalPropsOf, withInternalProps } from '../props/internal-props';
import { PropChecker, WRITTEN_MAP } from '../props/prop-checker';
import { ANYTHING, BOOLEAN, DEPENDENCIES, type PropTypes, PROVIDER, REQUIRED_TEXT } from '../props/prop-types';
import { literalAnywhere, type VolumeMount } from './file-volume';
import { markExisting, nameOnceCreated, volumeNameFor } from './references';

/** The storage that a claim asks for. */
export interface ClaimProps {
  /** Such as `'10Gi'`. */
  readonly size: string;
  /** The class that provides it. @defaultValue the cluster's default class */
  readonly storageClassName?: string;
  /** How it can be mounted. @defaultValue `['ReadWriteOnce']` */
  readonly accessModes?: core.v1.PersistentVolumeClaimSpec['accessModes'];
  /** Any other field of the claim's spec. */
  readonly spec?: core.v1.PersistentVolumeClaimSpec;
}

export interface ClaimVolumeProps extends ClaimProps, Pick<TerraformMetaArguments, 'provider' | 'dependsOn'> {
  /** The claim's name. */
  readonly name: string;
  /** That of the pods which mount it. */
  readonly namespace: string;
  /** The claim's labels. */
  readonly labels?: Readonly<Record<string, string>>;
  /** The claim's annotations. */
  readonly annotations?: Readonly<Record<string, string>>;
  /** Takes the claim over if it exists, and creates it if it does not. Needs Terraform 1.7. @defaultValue false */
  readonly adopt?: boolean;
}

/** An entry for a pod's volumes. */
export interface ClaimVolumeSpec {
  /** The volume's name in the pod. */
  readonly name: string;
  /** The claim to mount. */
  readonly persistentVolumeClaim: {
    /** The claim's name. */
    readonly claimName: string;
  };
}

export const CLAIM_PROP_TYPES: PropTypes = {
  size: { ...REQUIRED_TEXT, wanted: "a size such as '10Gi'" },
  storageClassName: ANYTHING,
  accessModes: ANYTHING,
  spec: WRITTEN_MAP,
};

const EXISTING_PROP_TYPES: PropTypes = { name: REQUIRED_TEXT, accessModes: ANYTHING };

const PROP_TYPES: PropTypes = {
  ...CLAIM_PROP_TYPES,
  name: REQUIRED_TEXT,
  namespace: REQUIRED_TEXT,
  labels: ANYTHING,
  annotations: ANYTHING,
  provider: PROVIDER,
  dependsOn: DEPENDENCIES,
  adopt: BOOLEAN,
};

export function claimSpec({ size, storageClassName, accessModes, spec }: ClaimProps, path: Path): unknown {
  const ours = {
    accessModes: given([...path, 'accessModes'], accessModes ?? ['ReadWriteOnce']),
    resources: madeFrom([...path, 'size'], { requests: { storage: size } }),
    storageClassName: given([...path, 'storageClassName'], storageClassName),
  };
  return mergeOver(below([...path, 'spec'], ours), spec, [...path, 'spec']);
}

/** A PersistentVolumeClaim, and all that a pod needs to mount it. No change deletes it unless you say so. */
export class ClaimVolume extends Construct {
  /** Mounts a claim that something else creates. Give `accessModes` unless it is `ReadWriteOnce`. */
  static fromExisting(
    scope: Construct,
    id: string,
    props: Pick<ClaimVolumeProps, 'name' | 'accessModes'>,
  ): ClaimVolume {
    return new ClaimVolume(scope, id, withInternalProps(props as ClaimVolumeProps, { existing: true }));
  }

  /** The claim, for `dependsOn`. Undefined where something else creates it. */
  readonly resource?: TerraformResource;
  /** For the volumes of a manifest, a typed resource or Helm values. */
  readonly volume: ClaimVolumeSpec;
  /** @internal */
  readonly namespace?: string;
  /** @internal Pods on several nodes can certainly mount it at once. */
  readonly isShared: boolean;

  constructor(scope: Construct, id: string, written: ClaimVolumeProps) {
    super(scope, id);
    const checker = new PropChecker(this);
    const { existing } = internalPropsOf(written ?? {});
    const props = checker.check(written, existing ? EXISTING_PROP_TYPES : PROP_TYPES);
    const { name, namespace, labels, annotations, provider, dependsOn, adopt } = props;
    this.namespace = namespace;
    this.isShared = [props.spec?.accessModes ?? props.accessModes].flat().some((mode) => /Many$/.test(String(mode)));
    if (existing) {
      markExisting(this, 'PersistentVolumeClaim', name);
    } else {
      const metadata = given([], { name, namespace, labels, annotations });
      const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: claimSpec(props, []) };
      const config = { manifest: plain(claim) as KubeObject, provider, dependsOn, adopt };
      const origin = checker.originOf(() => claim);
      this.resource = new SafeManifest(this, 'Default', withInternalProps(config, { origin }));
    }
    const claimName = this.resource ? nameOnceCreated(this.resource, () => name, 'manifest.metadata.name') : name;
    // The suffix lets a pod mount a ConfigMap and a claim of the same name.
    this.volume = { name: volumeNameFor(`${name}-claim`, this.node.path), persistentVolumeClaim: { claimName } };
  }

  /** Mounts the claim at `mountPath`, or with `subPath` just that folder of it. */
  mount(mountPath: string, options: { subPath?: string; readOnly?: boolean } = {}): VolumeMount {
    assertArgument(typeof mountPath === 'string' && mountPath !== '', 'mount takes a path', mountPath);
    assertOptions('mount', options, { subPath: 'string', readOnly: 'boolean' });
    const { subPath, readOnly = false } = options;
    const folder = subPath === undefined ? {} : { subPath: literalAnywhere(subPath) };
    return { name: this.volume.name, mountPath: literalAnywhere(mountPath), ...folder, readOnly };
  }
}
