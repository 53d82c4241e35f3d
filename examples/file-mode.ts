import { ConfigMapVolume, SafeManifest } from 'cdktf-safe-k8s';
import type { Construct } from 'constructs';
import { ClusterStack } from './cluster-stack';

/** kubectl shows mode 0644 as 420, and '0420' is another mode. Here it is spelled once, and converted for each use. */
export class FileModeStack extends ClusterStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const datasources = new ConfigMapVolume(this, 'datasources', {
      name: 'datasources',
      namespace: 'default',
      defaultMode: 'rw-r--r--',
      files: { 'sources.yaml': 'url: ${METRICS_URL}\n' },
    });

    const labels = { app: 'dashboards' };
    new SafeManifest(this, 'dashboards', {
      manifest: {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata: { name: 'dashboards', namespace: 'default' },
        spec: {
          selector: { matchLabels: labels },
          template: {
            metadata: { labels, annotations: datasources.podAnnotations },
            spec: {
              containers: [
                {
                  name: 'dashboards',
                  image: 'registry.example/dashboards:11.2',
                  volumeMounts: [datasources.mount('/etc/datasources')],
                },
              ],
              volumes: [datasources.volume],
            },
          },
        },
      },
    });
  }
}
