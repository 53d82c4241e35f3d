import { SafeHelmRelease } from 'cdktf-safe-k8s';
import type { Construct } from 'constructs';
import { ClusterStack } from './cluster-stack';

/** Through `set`, Helm splits the second argument at its comma. As values, the chart gets exactly these two. */
export class HelmCommaStack extends ClusterStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new SafeHelmRelease(this, 'cert-manager', {
      name: 'cert-manager',
      namespace: 'cert-manager',
      createNamespace: true,
      repository: 'https://charts.jetstack.io',
      chart: 'cert-manager',
      version: 'v1.18.2',
      values: {
        crds: { enabled: true },
        extraArgs: [
          '--dns01-recursive-nameservers-only',
          '--dns01-recursive-nameservers=192.0.2.53:53,198.51.100.53:53',
        ],
      },
    });
  }
}
