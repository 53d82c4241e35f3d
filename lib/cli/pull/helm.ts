/** Runs `helm pull`. Helm takes a password only as a flag, which every process can read, so it goes other ways here. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { once } from '../../core/once';
import type { ChartToPull } from '../../project/app-report';
import { scratchFolder } from '../files';
import { ProgramError, run } from '../program';

const ALIAS = 'cdktf-safe-k8s';
const LOGIN_VARIABLE = 'SAFE_K8S_REGISTRY_LOGIN';

const flag = (name: string, value: string | undefined): string[] => (value ? [`--${name}=${value}`] : []);
const isOci = (url: string): boolean => url.startsWith('oci://');

/** The repositories of `helm repo add`, which may have logins of their own. */
const addedRepositories = once(async () => {
  try {
    return JSON.parse(await run('helm', ['repo', 'list', '--output=json'])) as { name: string; url: string }[];
  } catch (error) {
    // Helm 3 fails where there are none.
    if (error instanceof ProgramError) return [];
    throw error;
  }
});

/** A registry's login goes through the environment, to a Docker credential helper that prints it. */
function registryEnvironment({ login }: ChartToPull): NodeJS.ProcessEnv {
  if (login === undefined) return {};
  const folder = scratchFolder();
  const helper = `#!/bin/sh\nprintf %s "$${LOGIN_VARIABLE}"\n`;
  fs.writeFileSync(path.join(folder, `docker-credential-${ALIAS}`), helper, { mode: 0o700 });
  fs.writeFileSync(path.join(folder, 'config.json'), JSON.stringify({ credsStore: ALIAS }));
  return {
    PATH: [folder, process.env.PATH].join(path.delimiter),
    HELM_REGISTRY_CONFIG: path.join(folder, 'config.json'),
    [LOGIN_VARIABLE]: JSON.stringify({ Username: login.username, Secret: login.password }),
  };
}

/** An HTTP repository's login goes in a repositories.yaml that Helm reads from a pipe. */
async function pullWithLogin(wanted: ChartToPull, flags: readonly string[]): Promise<unknown> {
  const { repository, chart, version, query, login, passCredentials, caFile, certFile, keyFile } = wanted;
  const url = (repository || path.posix.dirname(chart)) + query;
  const entry = { name: ALIAS, url, ...login, pass_credentials_all: passCredentials, caFile, certFile, keyFile };
  const env = { HELM_REPOSITORY_CONFIG: '/dev/stdin', HELM_REPOSITORY_CACHE: scratchFolder() };
  // Node gives a child a socket, which /dev/stdin can't open.
  const helm = (...args: string[]): Promise<string> =>
    run('sh', ['-c', 'cat | helm "$@"', 'sh', ...args], { env, input: JSON.stringify({ repositories: [entry] }) });
  if (repository) {
    await helm('repo', 'update');
    return helm('pull', ...flags, '--', `${ALIAS}/${chart}`);
  }
  // A lone archive has no index, so it gets one.
  const listed = { apiVersion: 'v2', name: ALIAS, version: version || '0.0.0', urls: [path.posix.basename(chart)] };
  const index = { apiVersion: 'v1', entries: { [ALIAS]: [listed] } };
  fs.writeFileSync(path.join(env.HELM_REPOSITORY_CACHE, `${ALIAS}-index.yaml`), JSON.stringify(index));
  return helm('pull', ...flags, '--', `${ALIAS}/${ALIAS}`);
}

/** Downloads a chart's archive into an empty folder. */
export async function helmPull(wanted: ChartToPull, destination: string): Promise<unknown> {
  const { repository, chart, version, devel, login, query, caFile, certFile, keyFile } = wanted;
  const flags = [
    ...flag('destination', destination),
    ...flag('version', version),
    ...flag('ca-file', caFile),
    ...flag('cert-file', certFile),
    ...flag('key-file', keyFile),
    ...(devel ? ['--devel'] : []),
  ];
  const reference = repository ? `${repository}/${chart}` : chart;
  const added = await addedRepositories();
  if (isOci(reference)) return run('helm', ['pull', ...flags, '--', reference], { env: registryEnvironment(wanted) });
  const isUrl = reference.includes('://');
  if (isUrl && (login || query)) return pullWithLogin(wanted, flags);

  const alias = isUrl ? added.find(({ url }) => url.replace(/\/$/, '') === repository)?.name : reference.split('/')[0];
  if (alias === undefined) return run('helm', ['pull', ...flags, ...flag('repo', repository), '--', chart]);
  await run('helm', ['repo', 'update', '--', alias]);
  return run('helm', ['pull', ...flags, '--', isUrl ? `${alias}/${chart}` : reference]);
}
