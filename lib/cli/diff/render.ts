/** Has the user's `helm` render a release as the apply will: with the plan's values, and with `lookup` on the cluster. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ProgramError, run } from '../../core/programs';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import { remoteChartOf } from '../../helm/chart/remote-chart';
import { isExactVersion } from '../../helm/chart/version';
import { documentsInFile } from '../../helm/render/documents';
import { hookOf } from '../../helm/render/hooks';
import { valuesDocument } from '../../helm/values/values-document';
import type { ProjectFolder } from '../../project/folder';
import { CommandError } from '../command-error';
import type { Kubectl } from '../kubectl';
import { helmProgram, helmPull } from '../pull/helm';
import { mergedValues, setEntries } from './release-values';

export interface Render {
  readonly objects: readonly ValueMap[];
  readonly hooks: readonly ValueMap[];
  /** Why Helm would refuse the release, though the chart renders. */
  readonly refusal?: string;
}

const textOf = (value: Value | undefined): string | undefined => (typeof value === 'string' && value) || undefined;

/** Where a stack's charts are found. */
export interface ChartPlaces {
  /** The stack's folder. */
  readonly cwd: string;
  readonly folder?: ProjectFolder;
}

/** A local chart, or the copy that `pull` has saved. */
export function chartOnDisk(attributes: ValueMap, { cwd, folder }: ChartPlaces): string | undefined {
  const chart = textOf(attributes.chart);
  const remote = remoteChartOf({ props: attributes });
  return [
    chart && path.resolve(cwd, textOf(attributes.repository) ?? '', chart),
    remote && isExactVersion(remote.version) ? folder?.chartFile(remote) : undefined,
  ].find((file) => file && fs.existsSync(file));
}

export async function downloadChart(attributes: ValueMap, cwd: string): Promise<string> {
  const [chart = '', repository] = [textOf(attributes.chart), textOf(attributes.repository)];
  const remote = remoteChartOf({ props: attributes });
  if (remote === undefined) throw new CommandError('Its chart is not there before the apply.');
  const url = URL.canParse(repository ?? chart) ? new URL(repository ?? chart) : undefined;
  const username = textOf(attributes.repository_username) ?? decodeURIComponent(url?.username ?? '');
  const password = textOf(attributes.repository_password) ?? decodeURIComponent(url?.password ?? '');
  const [caFile, certFile, keyFile] = ['ca', 'cert', 'key']
    .map((name) => textOf(attributes[`repository_${name}_file`]))
    .map((file) => file && path.resolve(cwd, file));
  const login = username && password ? { username, password } : undefined;
  const switches = { passCredentials: attributes.pass_credentials === true, devel: attributes.devel === true };
  const wanted = { ...remote, ...switches, login, query: url?.search ?? '', caFile, certFile, keyFile };
  return helmPull(wanted).catch((error: unknown) => {
    throw error instanceof ProgramError ? new CommandError(`Its chart could not be pulled: ${error.message}`) : error;
  });
}

/** Helm reads a large integer in a document as a float. Only an argument keeps it whole, and a secret may not be one. */
function valuesFor(attributes: ValueMap): { input: string; flags: string[] } {
  const entries = setEntries(attributes);
  const isLarge = (value: Value): boolean => /^(number|bigint)$/.test(typeof value) && Math.abs(Number(value)) >= 1e6;
  const asText = entries.map((entry) =>
    entry.sensitive && isLarge(entry.value) ? { ...entry, value: String(entry.value) } : entry,
  );
  const exact = asText.filter(({ value }) => isLarge(value)).map(({ name, value }) => `--set=${name}=${String(value)}`);
  return { input: String(valuesDocument(mergedValues(attributes, asText))), flags: ['--values=-', ...exact] };
}

function objectsIn(manifest: string): ValueMap[] {
  return documentsInFile('', manifest).flatMap((document) => {
    const objects = document.objects();
    if (objects === undefined) throw new CommandError('Its chart renders YAML that could not be read.');
    return objects.map(({ whole }) => whole());
  });
}

const IS_REFUSAL = /another operation .* is in progress|has no deployed releases|cannot be imported into the current/;

/** Helm's dry run changes nothing. It needs the cluster to serve every kind, so where it fails `helm template` renders instead. */
export async function render(
  kubectl: Kubectl,
  attributes: ValueMap,
  { chart, cwd, isUpgrade }: { chart: string; cwd: string; isUpgrade: boolean },
): Promise<Render> {
  const { input, flags: valuesFlags } = valuesFor(attributes);
  const when = (attribute: string, flag: string): string[] => (attributes[attribute] === true ? [flag] : []);
  const postRenderer = [attributes.postrender].flat().find(isMap);
  const helm = (...command: string[]): Promise<string> => {
    const args = [
      ...command,
      '--dry-run=server',
      `--kube-context=${kubectl.context}`,
      `--namespace=${String(attributes.namespace ?? 'default')}`,
      // Helm would fetch a schema's remote $ref, and the server's dry run judges the objects.
      '--skip-schema-validation',
      '--disable-openapi-validation',
      ...when('take_ownership', '--take-ownership'),
      ...(postRenderer ? [`--post-renderer=${String(postRenderer.binary_path)}`] : []),
      ...[valueAt(postRenderer, 'args') ?? []].flat().map((arg) => `--post-renderer-args=${String(arg)}`),
      ...valuesFlags,
    ];
    return run(helmProgram(), [...args, '--', String(attributes.name), chart], { input, cwd, env: kubectl.env });
  };
  const template = async (...flags: string[]): Promise<ValueMap[]> => {
    const mode = isUpgrade ? ['--is-upgrade'] : attributes.skip_crds === true ? [] : ['--include-crds'];
    return objectsIn(await helm('template', ...mode, ...flags));
  };
  const upgrade = async (): Promise<ValueMap[]> => {
    const flags = [...when('reset_values', '--reset-values'), ...when('reuse_values', '--reuse-values')];
    const release = JSON.parse(await helm('upgrade', '--output=json', ...flags)) as {
      manifest?: string;
      hooks?: { manifest: string }[];
    };
    return [release, ...(release.hooks ?? [])].flatMap(({ manifest = '' }) => objectsIn(manifest));
  };
  let refusal: string | undefined;
  const all = await (isUpgrade ? upgrade() : template('--validate')).catch(async (error: unknown) => {
    if (!(error instanceof ProgramError)) throw error;
    if (IS_REFUSAL.test(error.message)) refusal = error.message;
    const { gitVersion } = await kubectl.raw<{ gitVersion: string }>('/version');
    return template(`--kube-version=${gitVersion}`);
  });
  const runs = (object: ValueMap): boolean => hookOf(object)?.runsOn(isUpgrade ? 'upgrade' : 'install') ?? false;
  const objects = all.filter((object) => hookOf(object) === undefined);
  return { objects, hooks: attributes.disable_webhooks === true ? [] : all.filter(runs), refusal };
}
