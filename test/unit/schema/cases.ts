import { edited, fixture, spoiled } from '../../support/fixtures';
import type { RuleCase } from '../../support/rule-case';

const service = fixture('services.yaml', 'Service', 'on-nodes');
const configMap = fixture('config.yaml', 'ConfigMap');
const hook = fixture('admission.yaml', 'MutatingWebhookConfiguration');

export const cases: RuleCase[] = [
  ...spoiled(
    service,
    ['unknown-field', 'spec.selektor', { app: 'shop' }],
    ['unknown-field', 'spec.ports[0].targetport', 80],
    ['wrong-type', 'spec.ports[0].port', '80'],
    ['wrong-type', 'spec.ports', { port: 80 }],
    ['wrong-type', 'spec.ports[1]', null],
    ['wrong-type', 'metadata.labels.version', 1.5],
    ['out-of-range', 'spec.ports[0].port', 2 ** 31],
    ['unsupported-value', 'spec.type', 'Nodeport'],
    ['duplicate-item', 'spec.ports[1]', { name: 'again', port: 80, protocol: 'TCP' }],
    ['duplicate-item', 'metadata.finalizers', ['example.com/a', 'example.com/a'], 'metadata.finalizers[1]'],
    ['wrong-type', 'status', { loadBalancer: [] }, 'status.loadBalancer'],
  ),
  // '' is "unset" for the first of these, and a value for the second.
  ...spoiled(edited(service, 'spec.sessionAffinity', ''), ['unsupported-value', 'spec.internalTrafficPolicy', '']),
  // OpenAPI lists these values, and the server refuses them.
  ...spoiled(hook, ['unsupported-value', 'webhooks[0].sideEffects', 'Some']),
  ...spoiled(fixture('storage.yaml', 'StorageClass'), ['unsupported-value', 'reclaimPolicy', 'Recycle']),
  ...spoiled(fixture('access.yaml', 'ServiceAccount'), ['required-field', 'secrets[0].name', undefined]),
  ...spoiled(fixture('access.yaml', 'Role'), ['required-field', 'rules[0]', null, 'rules[0].verbs']),
  ...spoiled(configMap, ['invalid-format', 'binaryData[logo.png]', 'iVBORw'], ['unknown-field', 'status', { a: 1 }]),
  ...spoiled(fixture('cluster.yaml', 'Lease'), ['invalid-format', 'spec.renewTime', '2025-01-31T12:00:10Z']),
  ...spoiled(fixture('cluster.yaml', 'Node'), ['invalid-format', 'spec.taints[1].timeAdded', '2025-02-30T12:00:00Z']),
  ...spoiled(fixture('policy.yaml', 'ResourceQuota'), ['invalid-format', 'spec.hard[limits.memory]', '8GB']),
];
