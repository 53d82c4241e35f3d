import { SafeManifestSet, SafeSecret } from 'cdktf-safe-k8s';
import { Construct } from 'constructs';
import { WebService } from '../web-service';

export interface OrdersProps {
  readonly namespace: string;
  readonly host: string;
  readonly release: string;
  readonly databasePassword: string;
  readonly replicas: number;
  /** The name of a BackupPolicy. */
  readonly backups: string;
}

/** An application module: a web service with its secret, its queue, its storage and its route. */
export class Orders extends Construct {
  constructor(scope: Construct, id: string, props: OrdersProps) {
    super(scope, id);
    const { namespace, host, release, databasePassword, replicas, backups } = props;
    const name = 'orders';

    new SafeSecret(this, 'database', {
      name,
      namespace,
      data: { url: `postgres://orders:${databasePassword}@db.example/${namespace}` },
    });

    const { backend } = new WebService(this, 'web', {
      name,
      namespace,
      replicas,
      image: `registry.example/orders:${release}`,
      port: 8080,
      env: [{ name: 'DATABASE_URL', valueFrom: { secretKeyRef: { name, key: 'url' } } }],
      config: { 'orders.toml': `queue = "${name}"\nurl = "https://${host}/"\n` },
    });

    new SafeManifestSet(this, 'objects', {
      namespace,
      sources: [
        // Synth checks this against the CRD in the operator's chart.
        { apiVersion: 'messaging.example.com/v1', kind: 'Queue', metadata: { name }, spec: { replicas } },
        // No later edit deletes this claim, unless allowDeletion names it.
        {
          apiVersion: 'v1',
          kind: 'PersistentVolumeClaim',
          metadata: { name: 'invoices', labels: { 'storage.example.com/backup-policy': backups } },
          spec: { accessModes: ['ReadWriteMany'], resources: { requests: { storage: '10Gi' } } },
        },
        {
          apiVersion: 'networking.k8s.io/v1',
          kind: 'Ingress',
          metadata: { name },
          spec: { rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }] },
        },
      ],
    });
  }
}
