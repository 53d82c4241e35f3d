import { SafeHelmRelease } from 'cdktf-safe-k8s';
import type { Construct } from 'constructs';
import { ClusterStack } from './cluster-stack';

/** Written as the string '[__name__]', source_labels would deploy and then stop Prometheus. Synth refuses that. */
export class HelmListStack extends ClusterStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new SafeHelmRelease(this, 'prometheus', {
      name: 'prometheus',
      namespace: 'monitoring',
      createNamespace: true,
      repository: 'https://prometheus-community.github.io/helm-charts',
      chart: 'prometheus',
      version: '25.27.0',
      values: {
        server: {
          remoteWrite: [
            {
              url: 'https://metrics.example/push',
              write_relabel_configs: [{ source_labels: ['__name__'], action: 'drop', regex: 'go_(gc|memstats)_.+' }],
            },
          ],
        },
      },
    });
  }
}
