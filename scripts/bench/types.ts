/** Compares the CPU time of `tsc` on a small stack with that on the same stack made of raw Manifests. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from '../cluster/tools';
import { cpuSeconds } from './cpu-seconds';
import { median } from './median';

const ROUNDS = 7;
const SCRATCH = path.join(ROOT, '.tools', 'bench');

const stackWith = (imports: string, construct: string): string => `
  import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
  import { App, TerraformStack } from 'cdktf';
  import { ${construct} } from '${imports}';
  const stack = new TerraformStack(new App(), 'shop');
  new KubernetesProvider(stack, 'kubernetes');
  new ${construct}(stack, 'web', { manifest: {
    apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web', namespace: 'shop' },
    spec: { selector: { matchLabels: { app: 'web' } }, template: { metadata: { labels: { app: 'web' } }, spec: {
      containers: [{ name: 'web', image: 'web:1', ports: [{ containerPort: 80 }], resources: { limits: { cpu: 1 } } }],
    } } },
  } });
  new ${construct}(stack, 'service', { manifest: {
    apiVersion: 'v1', kind: 'Service', metadata: { name: 'web', namespace: 'shop' },
    spec: { selector: { app: 'web' }, ports: [{ port: 80 }] },
  } });`;

function seconds(source: string, skipLibCheck: boolean): number {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: 'es2022',
    module: 'node16',
    types: ['node'],
    skipLibCheck,
  };
  fs.writeFileSync(path.join(SCRATCH, 'stack.ts'), source);
  fs.writeFileSync(path.join(SCRATCH, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['stack.ts'] }));
  return cpuSeconds([require.resolve('typescript/bin/tsc')], SCRATCH);
}

fs.mkdirSync(SCRATCH, { recursive: true });
const [raw, safe] = [
  stackWith('@cdktf/provider-kubernetes/lib/manifest', 'Manifest'),
  stackWith('cdktf-safe-k8s', 'SafeManifest'),
];
for (const skipLibCheck of [true, false]) {
  const ratios = Array.from({ length: ROUNDS }, () => seconds(safe, skipLibCheck) / seconds(raw, skipLibCheck));
  console.log(`skipLibCheck ${skipLibCheck}: ${median(ratios).toFixed(2)}× raw`);
}
