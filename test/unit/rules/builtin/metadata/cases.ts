import { edited, fixture, spoiled } from '../../../../support/fixtures';
import type { RuleCase } from '../../../../support/rule-case';
import { cronJob, workload } from '../../../../support/workloads';

const service = fixture('services.yaml', 'Service', 'plain');
const policy = fixture('network.yaml', 'NetworkPolicy');

export const cases: RuleCase[] = [
  ...spoiled(
    service,
    ['generated-name', 'metadata.name', undefined, 'metadata.generateName'],
    ['invalid-name', 'metadata.name', '1st'],
    ['invalid-name', 'metadata.generateName', 'Plain-'],
    ['invalid-name', 'metadata.namespace', 'my.team'],
    ['invalid-label', 'metadata.labels.app', 'the shop'],
    ['invalid-label', 'metadata.labels[a/b/c]', 'shop'],
    ['invalid-label', 'metadata.annotations[my note]', 'text'],
    ['out-of-range', 'metadata.annotations.note', 'x'.repeat(256 * 1024), 'metadata.annotations'],
    ['invalid-name', 'metadata.finalizers[0]', 'cleanup'],
    ['conflicting-fields', 'metadata.finalizers[2]', 'foregroundDeletion'],
    ['required-field', 'metadata.ownerReferences[0].kind', undefined],
    ['conflicting-fields', 'metadata.ownerReferences[1].controller', true],
  ),
  ...spoiled(fixture('config.yaml', 'ConfigMap'), ['required-field', 'metadata.name', '']),
  ...spoiled(
    fixture('access.yaml', 'Namespace'),
    ['invalid-name', 'metadata.name', 'shop.example'],
    ['unsupported-value', 'metadata.labels[pod-security.kubernetes.io/enforce]', 'strict'],
    ['unsupported-value', 'metadata.labels[pod-security.kubernetes.io/warn]', ''],
    ['invalid-format', 'metadata.labels[pod-security.kubernetes.io/audit-version]', '1.34'],
  ),
  ...spoiled(fixture('access.yaml', 'Role'), ['invalid-name', 'metadata.name', 'shop/reader']),
  ...spoiled(edited(cronJob(), 'metadata.name', 'a'.repeat(52)), ['invalid-name', 'metadata.name', 'a'.repeat(53)]),
  ...spoiled(workload('StatefulSet'), ['invalid-name', 'metadata.name', 'shop.v2']),
  ...spoiled(workload('Deployment'), ['invalid-label', 'spec.template.metadata.labels.version', '1.0+2']),
  ...spoiled(
    policy,
    ['unsupported-value', 'spec.podSelector.matchExpressions[0].operator', 'Equals'],
    ['required-field', 'spec.podSelector.matchExpressions[0].values', []],
    ['conflicting-fields', 'spec.podSelector.matchExpressions[1].values', ['true']],
    ['invalid-label', 'spec.podSelector.matchExpressions[0].values[0]', '*'],
  ),
];
