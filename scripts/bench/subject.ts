/** One synth in a process of its own: `node subject.js CONTENDER WORKLOAD OUTDIR`. It prints what the process used. */
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import * as fs from 'node:fs';

type KubeObject = { apiVersion: string; kind: string };

function deployment(name: string): KubeObject & Record<string, unknown> {
  const labels = { 'app.kubernetes.io/name': name, 'app.kubernetes.io/part-of': 'shop' };
  const container = {
    name: 'main',
    image: `registry.example/${name}:1.4.2`,
    args: ['--port=8080', '--log-level=info'],
    ports: [{ name: 'http', containerPort: 8080 }],
    env: [
      { name: 'MODE', value: 'production' },
      { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
    ],
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    readinessProbe: { httpGet: { path: '/ready', port: 'http' }, periodSeconds: 5 },
    volumeMounts: [{ name: 'settings', mountPath: '/etc/app', readOnly: true }],
  };
  const pod = { containers: [container], volumes: [{ name: 'settings', configMap: { name } }] };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'shop', labels },
    spec: { replicas: 2, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  };
}

/** Each loads only what it needs. */
const CONTENDERS: Record<string, (stack: TerraformStack, objects: KubeObject[]) => void> = {
  raw(stack, objects) {
    const { Manifest } =
      require('@cdktf/provider-kubernetes/lib/manifest') as typeof import('@cdktf/provider-kubernetes/lib/manifest');
    new KubernetesProvider(stack, 'kubernetes');
    objects.forEach((manifest, index) => new Manifest(stack, `object-${index}`, { manifest }));
  },
  safe(stack, objects) {
    const { SafeManifest } = require('cdktf-safe-k8s') as typeof import('cdktf-safe-k8s');
    new KubernetesProvider(stack, 'kubernetes');
    objects.forEach((manifest, index) => new SafeManifest(stack, `object-${index}`, { manifest }));
  },
  cdk8s(stack, objects) {
    const cdk8s = require('cdk8s') as typeof import('cdk8s');
    const { CDK8sProvider } = require('cdktf-cdk8s') as typeof import('cdktf-cdk8s');
    const cdk8sApp = new cdk8s.App();
    const chart = new cdk8s.Chart(cdk8sApp, 'chart');
    objects.forEach((object, index) => new cdk8s.ApiObject(chart, `object-${index}`, object));
    new CDK8sProvider(stack, 'kubernetes', { cdk8sApp });
  },
};

const [contender = '', workload = '', outdir] = process.argv.slice(2);
const objects = /^\d+$/.test(workload)
  ? Array.from({ length: Number(workload) }, (_, index) => deployment(`web-${index}`))
  : (JSON.parse(fs.readFileSync(workload, 'utf8')) as KubeObject[]);
const app = new App({ outdir });
CONTENDERS[contender]?.(new TerraformStack(app, 'bench'), objects);
app.synth();

const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(JSON.stringify({ seconds: (userCPUTime + systemCPUTime) / 1e6, mebibytes: maxRSS / 1024 }));
