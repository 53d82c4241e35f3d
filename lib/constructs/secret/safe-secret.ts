import { SecretV1, type SecretV1Config } from '@cdktf/provider-kubernetes/lib/secret-v1';
import type { IResolvable, TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { CallSite } from '../../synth/call-site';
import { registerSafeResource } from '../../synth/emit/register';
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
import { isFilledByCluster, readSecret, splitBytes } from './read-typed-data';

export interface SafeSecretProps
  extends TerraformMetaArguments, Pick<SecretV1Config, 'waitForServiceAccountToken' | 'timeouts'> {
  readonly name: string;
  readonly namespace: string;
  /** Plain, not base64. Take secrets from sensitive variables: a literal lands in cdk.tf.json. */
  readonly data: Readonly<Record<string, string | Uint8Array>>;
  /** @defaultValue 'Opaque' */
  readonly type?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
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
  metadata: elsewhere('give name, namespace, labels and annotations as props.'),
};

/** A `kubernetes_secret_v1`, the one resource that keeps a Secret's data out of plans. */
export class SafeSecret extends SecretV1 {
  constructor(scope: Construct, id: string, given: SafeSecretProps) {
    const { props, notes } = checkProps(given, PROP_TYPES);
    const { name, namespace, labels, annotations, data, ...config } = props;
    // Empty data would have each plan remove the token.
    const unmanaged = isFilledByCluster(props.type) && Object.keys(data ?? {}).length === 0;
    super(scope, id, {
      ...config,
      ...(!unmanaged && splitBytes(data)),
      metadata: { name, namespace, labels, annotations },
    });
    const { origin = { owner: this, callSite: new CallSite() }, secret, defaultNamespace } = internalPropsOf(props);
    deferFindings(origin, notes);
    registerSafeResource(this, {
      origin,
      adopt: props.adopt,
      read: (reader) => readSecret(reader, this, secret, defaultNamespace),
    });
  }
}
