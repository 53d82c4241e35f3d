import { Manifest, type ManifestConfig } from '@cdktf/provider-kubernetes/lib/manifest';
import { Fn, type IResolvable, Lazy } from 'cdktf';
import type { Construct } from 'constructs';
import { otherWritersOf } from '../../check/other-writers';
import { secretsInObject } from '../../core/secrets';
import { isMap } from '../../core/value';
import type { KubeObject, TypedObject } from '../../kubernetes/types/kube-object';
import { encodeManifest } from '../../providers/kubernetes/encode-manifest';
import { originOfCall } from '../../synth/construct-origin';
import { withGroupedDependencies } from '../../synth/dependency-group';
import { registerSafeResource } from '../../synth/emit/register';
import type { ResourceReader } from '../../synth/read/resource-reader';
import type { ResourceInput } from '../../synth/safe-resource';
import { pauseCreationTraces } from '../../terraform/internals/creation-traces';
import { silentReader } from '../../terraform/tokens/token-reader';
import { internalPropsOf } from '../props/internal-props';
import { deferFindings, ANYTHING, BOOLEAN, checkProps, DEPENDENCIES, type PropTypes } from '../props/prop-types';

const secretHolders = new WeakMap<Manifest, boolean>();

function holdsSecret(manifest: Manifest): boolean {
  if (!secretHolders.has(manifest)) {
    // Reading it may lead back here, through a reference to itself.
    secretHolders.set(manifest, false);
    const object = silentReader(manifest.cdktfStack).read(manifest.manifestInput);
    secretHolders.set(manifest, isMap(object) && secretsInObject(object).length > 0);
  }
  return secretHolders.get(manifest) === true;
}

/** The `object` of a manifest that holds a secret is sensitive, which an output or a `for_each` would refuse. */
function nonsensitiveReference(manifest: Manifest, reference: IResolvable): IResolvable {
  const shown = Fn.nonsensitive(reference) as IResolvable;
  return Lazy.anyValue({ produce: () => (holdsSecret(manifest) ? shown : reference) });
}

/** Reads a `kubernetes_manifest`. */
function readManifest(reader: ResourceReader, manifest: unknown, namespace?: string): ResourceInput {
  const attributes = reader.attributes({ inputs: { manifest }, paths: { manifest: [] } });
  const { manifest: object } = attributes;
  const defaultNamespace = namespace === undefined ? undefined : reader.read(namespace, ['metadata', 'namespace']);
  return {
    attributes,
    objects: isMap(object) ? [{ object, delivery: 'manifest', defaultNamespace }] : [],
    encode: ({ objects: [checked], providerManifest }, index) => {
      if (!checked || !providerManifest) return { attributes };
      const { kubernetes } = checked.context.target;
      return encodeManifest(attributes, providerManifest, checked, kubernetes, otherWritersOf(checked, index));
    },
  };
}

/** Manifest's props. */
export interface SafeManifestProps<T = KubeObject> extends Omit<ManifestConfig, 'manifest'> {
  /** One object. A plain string in it is literal text, and tokens may stand anywhere. */
  readonly manifest: TypedObject<T>;
  /**
   * Takes the object over if it exists, and creates it if it does not. Needs Terraform 1.7.
   *
   * @defaultValue false
   * @example true
   */
  readonly adopt?: boolean;
}

const PROP_TYPES: PropTypes = {
  manifest: ANYTHING,
  dependsOn: DEPENDENCIES,
  adopt: BOOLEAN,
  computedFields: ANYTHING,
  fieldManager: ANYTHING,
};

/** One object in one `kubernetes_manifest`, checked and escaped. It has Manifest's props and methods. */
export class SafeManifest<const T = KubeObject> extends Manifest {
  constructor(scope: Construct, id: string, given: SafeManifestProps<T>) {
    const { props, findings } = checkProps(given, PROP_TYPES);
    const resumeTraces = pauseCreationTraces();
    try {
      super(scope, id, withGroupedDependencies(scope, props) as ManifestConfig);
    } finally {
      resumeTraces();
    }
    const { origin = originOfCall(this), defaultNamespace, onRead } = internalPropsOf(props);
    deferFindings(origin, findings);
    registerSafeResource(this, {
      origin,
      adopt: props.adopt,
      read: (reader) => {
        onRead?.(reader);
        return readManifest(reader, this.manifestInput, defaultNamespace);
      },
    });
  }

  /** @internal */
  override interpolationForAttribute(attribute: string): IResolvable {
    const reference = super.interpolationForAttribute(attribute);
    return /^object\b/.test(attribute) ? nonsensitiveReference(this, reference) : reference;
  }
}
