import { SafeManifestSet } from 'cdktf-safe-k8s';
import type { Construct } from 'constructs';
import { ClusterStack } from './cluster-stack';

export const forecast = {
  apiVersion: 'serving.knative.dev/v1',
  kind: 'Service',
  metadata: { name: 'forecast', namespace: 'default' },
  spec: {
    template: {
      spec: {
        containers: [
          {
            image: 'registry.example/forecast:2.1',
            env: [
              { name: 'MAPS_BUCKET', valueFrom: { secretKeyRef: { name: 'buckets', key: 'maps' } } },
              { name: 'CHARTS_BUCKET', valueFrom: { secretKeyRef: { name: 'buckets', key: 'charts' } } },
            ],
          },
        ],
      },
    },
  },
};

/** Two env entries in a Knative Service crash kubernetes_manifest. SafeManifest says so, and viaHelm delivers it. */
export class KnativeServiceStack extends ClusterStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new SafeManifestSet(this, 'forecast', { sources: [forecast], viaHelm: { name: 'forecast', namespace: 'default' } });
  }
}
