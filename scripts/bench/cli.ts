/** Compares CPU times: `check` on a folder with parsing it, and `tsc` with the types of CRDs and without them. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { inspect } from 'node:util';
import { stringify } from 'yaml';
import { printTypes } from '../../lib/cli/types';
import { readCrd } from '../../lib/schema/crd';
import { ROOT } from '../cluster/tools';
import { readOriginals } from '../conformance/inputs';
import { CORPUS } from '../corpus';
import { cpuSeconds } from './cpu-seconds';
import { median } from './median';

const SCRATCH = path.join(ROOT, '.tools', 'bench', 'cli');
const ROUNDS = Number(process.env.ROUNDS ?? 7);
const MANIFESTS = 1000;

const PARSE_ONLY = `
  const fs = require('node:fs'), { parseAllDocuments } = require('yaml');
  for (const name of fs.readdirSync('manifests')) {
    for (const document of parseAllDocuments(fs.readFileSync('manifests/' + name, 'utf8'))) document.toJS();
  }`;

function write(name: string, text: string): void {
  fs.mkdirSync(path.dirname(path.join(SCRATCH, name)), { recursive: true });
  fs.writeFileSync(path.join(SCRATCH, name), text);
}

function compare(title: string, ours: readonly string[], base: readonly string[]): void {
  const rounds = Array.from({ length: ROUNDS }, () => [cpuSeconds(ours, SCRATCH), cpuSeconds(base, SCRATCH)] as const);
  const ratio = median(rounds.map(([a, b]) => a / b));
  console.log(`${title}: ${ratio.toFixed(2)}× of ${median(rounds.map(([, b]) => b)).toFixed(2)} s`);
}

/** A Deployment, a Service or a ConfigMap of one of many applications. */
function manifest(index: number): object {
  const name = `app-${Math.floor(index / 3)}`;
  const [labels, port] = [{ app: name }, { name: 'http', port: 80, targetPort: 'http' }];
  const metadata = { name, namespace: 'shop', labels };
  const container = {
    name: 'web',
    image: 'registry.example/web:1.2.3',
    ports: [{ name: 'http', containerPort: 8080 }],
    env: [{ name: 'MODE', valueFrom: { configMapKeyRef: { name, key: 'mode' } } }],
    readinessProbe: { httpGet: { path: '/healthz', port: 'http' } },
    resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
  };
  const template = { metadata: { labels }, spec: { containers: [container] } };
  return [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { mode: 'production' } },
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels }, template } },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [port] } },
  ][index % 3] as object;
}

function benchCheck(): void {
  for (let index = 0; index < MANIFESTS; index++) {
    write(`manifests/${index}.yaml`, stringify(manifest(index), { aliasDuplicateObjects: false }));
  }
  const check = [path.join(ROOT, 'dist/bundle/cli.js'), 'check', 'manifests'];
  compare(`check on ${MANIFESTS} files, against parsing them`, check, ['--eval', PARSE_ONLY]);
}

/** The program holds the corpus's valid custom resources. Further folders of CRDs may be given as arguments. */
function benchTypes(): void {
  const originals = readOriginals([CORPUS, ...process.argv.slice(2)]);
  const objects = originals.flatMap(({ object, origin }) => (origin.includes('/invalid/') ? [] : [object]));
  const crds = objects.flatMap((object) => readCrd(object) ?? []);
  const custom = objects.filter(({ kind, apiVersion }) =>
    crds.some((crd) => crd.kind === kind && String(apiVersion).startsWith(crd.group)),
  );
  const calls = custom.map((object) => {
    const literal = inspect(object, { depth: null, maxArrayLength: null, maxStringLength: null });
    return `new SafeManifest(stack, 'x', { manifest: ${literal} });`;
  });
  const imports =
    "import { SafeManifest } from 'cdktf-safe-k8s';\ndeclare const stack: import('cdktf').TerraformStack;";
  write('stack.ts', [imports, ...calls].join('\n'));
  write('types.d.ts', printTypes({ crds, charts: [] }).text);
  for (const skipLibCheck of [true, false]) {
    const tsc = (...files: string[]): string[] => {
      const compilerOptions = { strict: true, noEmit: true, module: 'node16', types: ['node'], skipLibCheck };
      write(`${files.length}.json`, JSON.stringify({ compilerOptions, files }));
      return [require.resolve('typescript/bin/tsc'), '--project', `${files.length}.json`];
    };
    const title = `tsc on ${custom.length} objects with ${crds.length} CRDs, against none (skipLibCheck ${skipLibCheck})`;
    compare(title, tsc('stack.ts', 'types.d.ts'), tsc('stack.ts'));
  }
}

fs.rmSync(SCRATCH, { recursive: true, force: true });
benchCheck();
benchTypes();
