import { ConfigMapVolume, type k8s, SafeManifestSet } from 'cdktf-safe-k8s';
import { Construct } from 'constructs';

export interface WebServiceProps {
  readonly name: string;
  readonly namespace: string;
  readonly image: string;
  readonly port: number;
  readonly replicas?: number;
  readonly env?: k8s.core.v1.EnvVar[];
  /** Files for /etc/<name>. An edit to one rolls the pods. */
  readonly config?: Record<string, string>;
}

/** A reusable module: a Deployment with its Service and its configuration. */
export class WebService extends Construct {
  /** For an Ingress. */
  readonly backend: k8s.networking.v1.IngressBackend;

  constructor(scope: Construct, id: string, props: WebServiceProps) {
    super(scope, id);
    const { name, namespace, image, port, replicas = 2, env, config: files } = props;
    const labels = { 'app.kubernetes.io/name': name };
    const config = files && new ConfigMapVolume(this, 'config', { name, namespace, files });

    const container: k8s.core.v1.Container = {
      name,
      image,
      env,
      ports: [{ name: 'http', containerPort: port }],
      readinessProbe: { httpGet: { path: '/healthz', port: 'http' } },
      resources: { requests: { cpu: 0.1, memory: '128Mi' } },
      volumeMounts: config && [config.mount(`/etc/${name}`)],
    };

    new SafeManifestSet(this, 'objects', {
      namespace,
      sources: [
        {
          apiVersion: 'apps/v1',
          kind: 'Deployment',
          metadata: { name, labels },
          spec: {
            replicas,
            selector: { matchLabels: labels },
            template: {
              metadata: { labels, annotations: config?.podAnnotations },
              spec: { containers: [container], volumes: config && [config.volume] },
            },
          },
        },
        {
          apiVersion: 'v1',
          kind: 'Service',
          metadata: { name, labels },
          spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
        },
      ],
    });
    this.backend = { service: { name, port: { name: 'http' } } };
  }
}
