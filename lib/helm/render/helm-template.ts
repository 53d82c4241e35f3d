/** Runs the user's `helm template`, offline. */
import * as os from 'node:os';
import { MissingProgramError, ProgramError, runSync, startSync } from '../../core/programs';

/** The path of the `helm` to run, or `off`. */
export const HELM_VARIABLE = 'SAFE_K8S_HELM';
export const INSTALL_HELM = `install Helm 3.17 or later, or set ${HELM_VARIABLE} to the path of one.`;

export interface RenderLimits {
  readonly seconds: number;
  readonly mebibytes: number;
}

/** The largest public charts take under a second, and print under 5 MiB. */
export const RENDER_LIMITS: RenderLimits = { seconds: 60, mebibytes: 32 };

export interface TemplateRequest {
  /** The absolute path of the chart's folder or archive. */
  readonly location: string;
  readonly name: string;
  readonly namespace: string;
  readonly kubeVersion: string;
  readonly apiVersions: readonly string[];
  /** One YAML document. */
  readonly values: string;
  /** Each as `path=value`. */
  readonly set: readonly string[];
  readonly isUpgrade?: boolean;
}

export type TemplateResult =
  | { readonly outcome: 'rendered'; readonly output: string }
  /** Helm ran, and refused the chart or the values. */
  | { readonly outcome: 'failed'; readonly error: string }
  /** `reason` completes "The chart was not rendered: ". */
  | { readonly outcome: 'off' | 'no-helm' | 'cut-off'; readonly reason: string };

/** `skipped` is where Helm was not asked. */
export type Render = TemplateResult | { readonly outcome: 'skipped'; readonly reason: string };

/** The provider's Helm has these, and Helm 3.16 does not. */
const NEWER_FUNCTION = /function "(toYamlPretty|fromToml)" not defined/;

const program = (): string => process.env[HELM_VARIABLE] || 'helm';

/** A version manager's shim needs the rest of the environment, and no template can read it. */
function startHelm(args: readonly string[], input: string, limits: RenderLimits, inBackground = false): () => string {
  const removed = Object.keys(process.env).filter((name) => /^(?:HELM_|KUBE)/i.test(name));
  const env = {
    // Helm would spend a third of its time collecting garbage, and so collects none until it needs to.
    GOGC: process.env.GOGC ?? 'off',
    GOMEMLIMIT: process.env.GOMEMLIMIT ?? '512MiB',
    ...Object.fromEntries(removed.map((name) => [name, undefined])),
    KUBECONFIG: os.devNull,
    HELM_NO_PLUGINS: '1',
  };
  const [helm, options] = [program(), { input, env, ...limits }];
  return inBackground ? startSync(helm, args, options) : () => runSync(helm, args, options);
}

function argumentsOf(request: TemplateRequest): string[] {
  const { location, name, namespace, kubeVersion, apiVersions, set, isUpgrade } = request;
  return [
    'template',
    `--namespace=${namespace}`,
    `--kube-version=${kubeVersion}`,
    // One argument for them all would be too long where a cluster has many CRDs.
    ...apiVersions.map((version) => `--api-versions=${version}`),
    // Helm would fetch a schema's remote $ref.
    '--skip-schema-validation',
    ...(isUpgrade ? ['--is-upgrade'] : []),
    '--values=-',
    ...set.map((entry) => `--set=${entry}`),
    '--',
    name,
    location,
  ];
}

function outcomeOf(finish: () => string, limits: RenderLimits): TemplateResult {
  if (program() === 'off') return { outcome: 'off', reason: `${HELM_VARIABLE} is off` };
  try {
    return { outcome: 'rendered', output: finish() };
  } catch (error) {
    if (error instanceof ProgramError) return resultOf(error, limits);
    if (!(error instanceof MissingProgramError)) throw error;
    const reason = program() === 'helm' ? 'there is no helm on the PATH' : `there is no ${program()}`;
    return { outcome: 'no-helm', reason };
  }
}

/** Gives the function that waits for the result. */
export function startHelmTemplate(
  request: TemplateRequest,
  inBackground: boolean,
  limits = RENDER_LIMITS,
): () => TemplateResult {
  const finish = startHelm(argumentsOf(request), request.values, limits, inBackground);
  return () => outcomeOf(finish, limits);
}

function resultOf({ outcome, stderr, code }: ProgramError, limits: RenderLimits): TemplateResult {
  const reason = {
    'timed-out': `it took more than ${limits.seconds} seconds`,
    'printed-too-much': `it printed more than ${limits.mebibytes} MiB`,
    crashed: 'it made helm crash',
  };
  if (outcome !== 'failed') return { outcome: 'cut-off', reason: reason[outcome] };
  const [, text] = /^Error: (.*)/ms.exec(stderr) ?? [];
  if (text === undefined) {
    const why = typeof code === 'number' ? `exit code ${code}` : code;
    return { outcome: 'no-helm', reason: `${program()} does not run (${why})` };
  }
  if (text.startsWith('unknown flag')) return { outcome: 'no-helm', reason: `${program()} is older than 3.16` };
  const [, lacked] = NEWER_FUNCTION.exec(text) ?? [];
  if (lacked && helmVersion().startsWith('3.16.'))
    return { outcome: 'no-helm', reason: `${program()} ${helmVersion()} lacks the function ${lacked}` };
  return { outcome: 'failed', error: text.replace(/\s*Use --debug flag to render out invalid YAML\s*$/, '').trim() };
}

const builds = new Map<string, string | TemplateResult>();

/** What `helm version` prints, or the result of each render where there is no helm to ask. */
export function helmBuild(): string | TemplateResult {
  const key = JSON.stringify([program(), process.env.PATH]);
  const ask = (): string | TemplateResult => {
    const result = outcomeOf(startHelm(['version', '--short'], '', RENDER_LIMITS), RENDER_LIMITS);
    if (result.outcome === 'rendered') return result.output;
    return result.outcome === 'off' || result.outcome === 'no-helm'
      ? result
      : { outcome: 'no-helm', reason: `${program()} does not tell its version` };
  };
  const build = builds.get(key) ?? ask();
  builds.set(key, build);
  return build;
}

/** Such as `3.19.0`. */
export const helmVersion = (): string => /\d+\.\d+\.\d+/.exec(String(helmBuild()))?.[0] ?? '';
