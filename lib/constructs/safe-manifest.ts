import { Manifest, type ManifestConfig } from '@cdktf/provider-kubernetes/lib/manifest';
import type { Construct } from 'constructs';
import type { KubeObject, TypedObject } from '../kubernetes/kube-object';
import { CallSite } from '../synth/call-site';
import { guardResource } from '../synth/guard';
import { pauseCreationTraces } from './creation-traces';
import { declareManifest } from './declare/manifest';
import { membershipOf } from './membership';

/** Manifest's props. */
export interface SafeManifestProps<T = KubeObject> extends Omit<ManifestConfig, 'manifest'> {
  /** One object. A plain string in it is literal text, and tokens may stand anywhere. */
  readonly manifest: TypedObject<T>;
}

/** One object in one `kubernetes_manifest`, checked and escaped. It has Manifest's props, address and methods. */
export class SafeManifest<const T = KubeObject> extends Manifest {
  constructor(scope: Construct, id: string, props: SafeManifestProps<T>) {
    const resumeTraces = pauseCreationTraces();
    try {
      super(scope, id, props as ManifestConfig);
    } finally {
      resumeTraces();
    }
    const { origin = { owner: this, callSite: new CallSite() }, defaultNamespace } = membershipOf(props);
    guardResource(this, {
      origin,
      declare: (reading) => declareManifest(reading, this.manifestInput, defaultNamespace),
    });
  }
}
