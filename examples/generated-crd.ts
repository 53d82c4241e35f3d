import * as path from 'node:path';
import { SafeManifestSet } from 'cdktf-safe-k8s';
import type { Construct } from 'constructs';
import { ClusterStack } from './cluster-stack';

/** A generated CRD carries `status` and `creationTimestamp: null`, which kubernetes_manifest can't take. It goes in unedited. */
export class GeneratedCrdStack extends ClusterStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new SafeManifestSet(this, 'crds', { sources: [{ path: path.join(__dirname, 'files/lanterns.yaml') }] });
  }
}
