import { SecretV1, type SecretV1Config } from '@cdktf/provider-kubernetes/lib/secret-v1';
import type { IResolvable, TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { CallSite } from '../synth/call-site';
import { guardResource } from '../synth/guard';
import { declareSecret, splitBytes } from './declare/typed-data';
import { membershipOf } from './membership';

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
}

const FILLED_BY_CLUSTER = 'kubernetes.io/service-account-token';

/** A `kubernetes_secret_v1`, the one resource that keeps a Secret's data out of plans. */
export class SafeSecret extends SecretV1 {
  constructor(scope: Construct, id: string, props: SafeSecretProps) {
    const { name, namespace, labels, annotations, data, ...config } = props;
    // Empty data would have each plan remove the token.
    const unmanaged = props.type === FILLED_BY_CLUSTER && Object.keys(data ?? {}).length === 0;
    super(scope, id, {
      ...config,
      ...(!unmanaged && splitBytes(data)),
      metadata: { name, namespace, labels, annotations },
    });
    const { origin = { owner: this, callSite: new CallSite() }, secret, defaultNamespace } = membershipOf(props);
    guardResource(this, { origin, declare: (reading) => declareSecret(reading, this, secret, defaultNamespace) });
  }
}
