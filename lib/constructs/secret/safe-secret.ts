import { SecretV1, type SecretV1Config } from '@cdktf/provider-kubernetes/lib/secret-v1';
import { type IResolvable, type TerraformMetaArguments, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { digest } from '../../core/digest';
import type { Value } from '../../core/value';
import { shortRevision } from '../../providers/kubernetes/write-only-data';
import { originOfCall } from '../../synth/construct-origin';
import { withGroupedDependencies } from '../../synth/dependency-group';
import { registerSafeResource } from '../../synth/emit/register';
import { pauseCreationTraces } from '../../terraform/internals/creation-traces';
import { terraformExpression } from '../../terraform/tokens/terraform-expression';
import type { TokenReader } from '../../terraform/tokens/token-reader';
import { internalPropsOf } from '../props/internal-props';
import {
  deferFindings,
  ANYTHING,
  BOOLEAN,
  checkProps,
  DEPENDENCIES,
  elsewhere,
  type PropTypes,
} from '../props/prop-types';
import { assertKey, keyReference, type KeyReference, typedNameOnceCreated } from '../volumes/references';
import { watchData } from './current-data';
import { isFilledByCluster, readSecret, revisionAnnotationOf, type SecretOptions, splitBytes } from './read-typed-data';
import { revisionToken } from './revision';

/** The props with which a {@link SafeSecret} or a {@link SecretVolume} keeps its data out of the state. */
export interface WriteOnlyProps {
  /**
   * Keeps the data out of Terraform's state, and lets it come from ephemeral variables. An edit still
   * applies, but no plan shows what someone else has changed. Needs Terraform or OpenTofu 1.11.
   *
   * @defaultValue false
   * @example true
   */
  readonly writeOnly?: boolean;
  /**
   * Change this to send the data again. Ephemeral data needs it, since Terraform can't tell when that has changed.
   *
   * @defaultValue none
   * @example 2
   */
  readonly writeOnlyRevision?: string | number;
}

type SecretData = Readonly<Record<string, string | Uint8Array>>;

export interface SafeSecretProps<Data extends SecretData = SecretData>
  extends WriteOnlyProps, TerraformMetaArguments, Pick<SecretV1Config, 'waitForServiceAccountToken' | 'timeouts'> {
  /** The Secret's name. */
  readonly name: string;
  /** The Secret's namespace. */
  readonly namespace: string;
  /** Plain, not base64. Take secrets from sensitive variables: a literal lands in cdk.tf.json. */
  readonly data: Data;
  /** Such as `kubernetes.io/tls`. A change replaces the Secret. @defaultValue 'Opaque' */
  readonly type?: string;
  /** The Secret's labels. */
  readonly labels?: Readonly<Record<string, string>>;
  /** The Secret's annotations. */
  readonly annotations?: Readonly<Record<string, string>>;
  /** Has Kubernetes refuse edits of the data, so that an edit replaces the object. */
  readonly immutable?: boolean | IResolvable;
  /**
   * Takes the object over if it exists, and creates it if it does not. Needs Terraform 1.7.
   *
   * @defaultValue false
   * @example true
   */
  readonly adopt?: boolean;
}

const IN_DATA = elsewhere('put it in data, as plain text or bytes.');
const PROP_TYPES: PropTypes = {
  dependsOn: DEPENDENCIES,
  adopt: BOOLEAN,
  annotations: ANYTHING,
  stringData: IN_DATA,
  binaryData: IN_DATA,
  dataWo: elsewhere('put it in data, and set writeOnly: true.'),
  writeOnly: BOOLEAN,
  writeOnlyRevision: { wanted: 'a number or a string', test: (value) => /^(number|string)$/.test(typeof value) },
  metadata: elsewhere('give name, namespace, labels and annotations as props.'),
};
const STORED_PROP_TYPES: PropTypes = { ...PROP_TYPES, writeOnlyRevision: elsewhere('set writeOnly: true as well.') };

/** A `kubernetes_secret_v1`, the one resource that keeps a Secret's data out of plans. */
export class SafeSecret<Data extends SecretData = SecretData> extends SecretV1 {
  private readonly writeOnly: SecretOptions['writeOnly'];

  constructor(scope: Construct, id: string, given: SafeSecretProps<Data>) {
    const { props, findings } = checkProps(given, given?.writeOnly ? PROP_TYPES : STORED_PROP_TYPES);
    const { name, namespace, labels, annotations, data, writeOnly, writeOnlyRevision, ...config } = props;
    // Empty data would have each plan remove the token.
    const unmanaged = isFilledByCluster(props.type) && Object.keys(data ?? {}).length === 0;
    const resumeTraces = pauseCreationTraces();
    try {
      super(scope, id, {
        ...withGroupedDependencies(scope, config),
        ...(!unmanaged && splitBytes(data)),
        metadata: { name, namespace, labels, annotations },
      });
    } finally {
      resumeTraces();
    }
    const { origin = originOfCall(this), secret, defaultNamespace } = internalPropsOf(props);
    deferFindings(origin, findings);
    this.writeOnly = writeOnly ? { revision: writeOnlyRevision } : undefined;
    const options = { written: secret, namespace: defaultNamespace, writeOnly: this.writeOnly };
    registerSafeResource(this, { origin, adopt: props.adopt, read: (reader) => readSecret(reader, this, options) });
  }

  /** One entry of `data`, as the value of an environment variable. */
  key(key: keyof Data & string): KeyReference {
    assertKey(key);
    return keyReference(this, 'secretKeyRef', typedNameOnceCreated(this), key);
  }

  /**
   * The entries are written to `binary_data`, so `data` has them decoded.
   *
   * @internal
   */
  override interpolationForAttribute(attribute: string): IResolvable {
    const reference = super.interpolationForAttribute(attribute);
    if (attribute !== 'data') return reference;
    const base64 = super.interpolationForAttribute('binary_data');
    const decoded = `{for key, value in merge({}, ${base64}) : key => base64decode(value) if can(base64decode(value))}`;
    return Token.asAny(terraformExpression(`sensitive(merge(${reference}, ${decoded}))`));
  }

  /**
   * A random id that changes when the data does. Put it on the pod template, and a rotation rolls the pods.
   * It is no checksum, against which a secret could be guessed.
   */
  get podAnnotations(): Record<string, string> {
    const { writeOnly } = this;
    const data = watchData(this);
    const hash = (reader: TokenReader): Value =>
      writeOnly ? shortRevision(data.read(reader), reader.read(writeOnly.revision) ?? null) : digest(data.read(reader));
    const annotation = revisionAnnotationOf(this);
    return { [annotation]: revisionToken(this, { annotation, hash }, writeOnly !== undefined) };
  }
}
