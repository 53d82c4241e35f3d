/** Turns a rule's test case into text: the calls that it makes to the library, and the files that those name. */
import { TerraformElement, type TerraformStack, Tokenization } from 'cdktf';
import { Construct } from 'constructs';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import * as os from 'node:os';
import * as path from 'node:path';
import { inspect as format } from 'node:util';
import { Checks, type Finding, inspect } from '../../lib';
import { SILENT } from '../../lib/core/finding';
import { isRecord } from '../../lib/core/value';
import { TokenReader } from '../../lib/terraform/tokens/token-reader';
import { TokenScope } from '../../lib/terraform/tokens/token-scope';
import { ROOT } from '../cluster/tools';

/** As in test/support/rule-case.ts, which has no types for the compiler. */
export interface RuleCase {
  readonly title: string;
  readonly rule: string;
  readonly path: string;
  readonly refused: unknown;
  readonly accepted: unknown;
  readonly crds?: never[];
}

const load = createRequire(__filename);
const SHOWN_MODULES = [
  '../../lib',
  'cdktf',
  '@cdktf/provider-kubernetes/lib/manifest',
  '@cdktf/provider-helm/lib/release',
];
const SCRATCH = new RegExp(`${os.tmpdir()}/safe-k8s-test-\\w+/files-\\w+`, 'g');
const FORMAT = { depth: 12, breakLength: 100, maxStringLength: 200, maxArrayLength: 12 };

let calls: { name: string; args: unknown[] }[] = [];

/** Has each construct and each setting that a case makes add to `calls`. */
function recordCalls(): void {
  for (const name of SHOWN_MODULES) {
    const module = load.cache[load.resolve(name)] ?? { exports: load(name) as object };
    const recorded = Object.entries(module.exports as object).map(([key, value]) => {
      if (!(value?.prototype instanceof Construct) || (name === 'cdktf' && key !== 'TerraformVariable'))
        return [key, value];
      const construct = (target: new (...args: unknown[]) => object, args: unknown[]): object => {
        calls.push({ name: `new ${key}`, args });
        return new target(...args);
      };
      // The library's own subclasses pass through, unrecorded.
      const proxy: object = new Proxy(value, {
        construct: (target, args, made) =>
          made === proxy ? construct(target, args) : Reflect.construct(target, args, made),
      });
      return [key, proxy];
    });
    module.exports = Object.fromEntries(recorded);
  }
  recordMethod(TerraformElement.prototype, 'addOverride', 'resource');
  for (const key of Object.getOwnPropertyNames(Checks.prototype))
    recordMethod(Checks.prototype, key, 'Checks.of(stack)');
}

function recordMethod(prototype: object, key: string, receiver: string): void {
  const method: unknown = Object.getOwnPropertyDescriptor(prototype, key)?.value;
  if (typeof method !== 'function' || key === 'constructor') return;
  Reflect.set(prototype, key, function (this: unknown, ...args: unknown[]): unknown {
    calls.push({ name: `${receiver}.${key}`, args });
    return method.apply(this, args);
  });
}

const cleanUps: (() => void)[] = [];
Object.assign(globalThis, { afterAll: (cleanUp: () => void) => cleanUps.push(cleanUp) });
process.on('exit', () => cleanUps.forEach((cleanUp) => cleanUp()));
recordCalls();

const { stackOf } = load('../../test/support/stack') as { stackOf(input: unknown): TerraformStack };
export const { allRuleCases, useHelmOf } = load('../../test/support/rule-case') as {
  allRuleCases(): RuleCase[];
  useHelmOf(ruleCase: RuleCase): void;
};

const asCode = (code: string): object => ({ [format.custom]: () => code });

/** A value with a name for each construct, and `<var.name>` for each token. */
function readable(value: unknown, reader: TokenReader, open: unknown[] = []): unknown {
  if (Construct.isConstruct(value)) return asCode(value === reader.scope.stack ? 'stack' : value.node.id);
  if (typeof value === 'string') return String(reader.readText(value));
  if (Tokenization.isResolvable(value)) return asCode(String(reader.read(value)));
  if (open.includes(value)) return asCode('[Circular]');
  const inner = (item: unknown): unknown => readable(item, reader, [...open, value]);
  if (Array.isArray(value)) return value.map(inner);
  if (!isRecord(value)) return value;
  const entries = Object.entries(Object.getOwnPropertyDescriptors(value));
  return Object.fromEntries(
    entries.map(([key, { get, value }]) => [inner(key), get ? asCode('[Getter]') : inner(value)]),
  );
}

function filesIn(folder: string): string[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort() : [];
  return names
    .filter((name) => fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.isFile())
    .map((name) => {
      const lines = fs.readFileSync(path.join(folder, name), 'utf8').trimEnd().split('\n');
      return `\n# files/${name}\n${lines
        .slice(0, 30)
        .map((line) => line.slice(0, 100))
        .join('\n')}`;
    });
}

/** With no path of this machine. */
export function portable(text: string): string {
  return text.replace(/[\w./-]*safe-k8s-test-\w+\/files-\w+/g, 'files').replaceAll(`${ROOT}/`, '');
}

export function runExample(input: unknown, crds: never[] = []): { text: string; findings: Finding[] } {
  calls = [];
  const stack = stackOf(input);
  const reader = new TokenReader(new TokenScope(stack, 'final'), SILENT);
  const show = (value: unknown): string => format(readable(value, reader), FORMAT);
  const code =
    typeof input === 'function'
      ? calls.map(({ name, args }) => `${name}(${args.map(show).join(', ')});`).join('\n')
      : [input].flat().map(show).join('\n');
  const files = [...new Set(code.match(SCRATCH))].flatMap(filesIn);
  Checks.of(stack).addCrds(...crds);
  return { text: portable([code, ...files, ''].join('\n')), findings: inspect(stack).findings };
}
