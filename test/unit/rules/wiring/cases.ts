import type { RuleCase } from '../../../support/rule-case';
import { container, pod } from '../../../support/workloads';

const configMap = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { 'app.ini': 'a' } });

const mounting = (subPath) => [
  configMap('settings'),
  pod({
    containers: [container({ volumeMounts: [{ name: 'settings', mountPath: '/etc/app.ini', subPath }] })],
    volumes: [{ name: 'settings', configMap: { name: 'settings' } }],
  }),
];

const serving = (targetPort) => [
  {
    ...pod({ containers: [container({ ports: [{ name: 'http', containerPort: 8080 }] })] }),
    metadata: { name: 'shop', labels: { app: 'shop' } },
  },
  {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'shop' },
    spec: { selector: { app: 'shop' }, ports: [{ port: 80, targetPort }] },
  },
];

const onNodePort = (name, nodePort) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { type: 'NodePort', ports: [{ port: 80, nodePort }] },
});

export const cases: RuleCase[] = [
  {
    title: 'one node port for two Services',
    rule: 'already-taken',
    path: 'spec.ports[0].nodePort',
    refused: [onNodePort('first', 30080), onNodePort('second', 30080)],
    accepted: [onNodePort('first', 30080), onNodePort('second', 30081)],
    serverTakes: 'a dry run allocates nothing',
  },
  {
    title: 'one ConfigMap twice',
    rule: 'duplicate-object',
    path: 'metadata.name',
    refused: [configMap('settings'), configMap('settings')],
    accepted: [configMap('settings'), configMap('more-settings')],
    serverTakes: 'each is valid, and Terraform refuses to create the second',
  },
  {
    title: 'a subPath that is no key of its ConfigMap',
    rule: 'missing-key',
    path: 'spec.containers[0].volumeMounts[0].subPath',
    refused: mounting('app.conf'),
    accepted: mounting('app.ini'),
    serverTakes: 'only the kubelet looks the key up',
  },
  {
    title: 'a target port that the pods lack',
    rule: 'unmatched-target-port',
    path: 'spec.ports[0].targetPort',
    refused: serving('web'),
    accepted: serving('http'),
  },
];
