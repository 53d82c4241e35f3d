import * as path from 'node:path';
import { SafeHelmRelease, SafeManifest, SafeManifestSet } from 'cdktf-safe-k8s';
import type { Construct } from 'constructs';
import { ClusterStack } from '../cluster-stack';

/** What all environments share: an operator from its chart, and a CRD with its objects. */
export class BaseStack extends ClusterStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const namespace = 'platform';

    new SafeManifest(this, 'namespace', {
      manifest: { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    });

    new SafeHelmRelease(this, 'queue-operator', {
      name: 'queue-operator',
      namespace,
      chart: path.join(__dirname, 'charts/queue-operator'),
      crds: 'upgrade',
      wait: false,
      values: {
        extraArgs: ['--namespaces=staging,production'],
        resources: { requests: { cpu: '50m', memory: '64Mi' } },
      },
    });

    // kubernetes_manifest can't plan an object before its CRD exists, so a Helm release delivers the policies.
    new SafeManifestSet(this, 'backups', {
      sources: [{ path: path.join(__dirname, 'backups') }],
      viaHelm: { name: 'backups', namespace },
    });
  }
}
