import * as path from 'node:path';
import { shownPath } from '../../core/files';
import { without } from '../../core/rewrite';
import type { StoredKind, StoredSchemas } from '../../core/stored-schemas';
import type { ValueMap } from '../../core/value';
import { groupOf } from '../../kubernetes/identity';
import { MUTATING_KINDS, webhooksOf } from '../../kubernetes/webhooks';
import type { ProjectFolder } from '../../project/folder';
import { CLUSTER_FILE, type ClusterFile, CRDS_FOLDER, minorOf, SCHEMAS_FILE } from '../../project/saved-cluster';
import { counted } from '../../report/words';
import { isBuiltinGroup } from '../../kubernetes/kind';
import { builtinKind, NEWEST_TESTED_MINOR } from '../../schema/builtin';
import { type ApiResource, type OpenApiDocument, readOpenApi } from '../../schema/builtin/openapi';
import { CommandError } from '../command-error';
import { removeAllBut, save } from '../files';
import { apiPath, inBatches, isForbidden, type Kubectl } from '../kubectl';
import { progress } from '../output';

const NOTICE = { '//': 'Written by "cdktf-safe-k8s pull --cluster". Do not edit.' };

type Apis = ReadonlyMap<string, readonly ApiResource[]>;

interface KindsOfApp {
  /** Each as `apiVersion/Kind`. */
  readonly kinds: readonly string[];
  /** Those whose CRD neither the app nor its charts bring, each as `Kind.group`. */
  readonly withoutCrd: readonly string[];
}

interface LiveCrd {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string };
  readonly spec: ValueMap;
}

async function discover(kubectl: Kubectl): Promise<Apis> {
  const versions = (await kubectl.run(['api-versions'])).split(/\s+/).filter(Boolean).sort();
  return new Map(await inBatches(versions, async (version) => [version, await kubectl.resources(version)] as const));
}

/** The name of each custom kind's CRD. Any version of the group counts, so that synth can refuse one that isn't served. */
function customKindsUsed(kinds: readonly string[], apis: Apis): Map<string, string | undefined> {
  const used = kinds.flatMap((text) => {
    const [apiVersion, kind] = [path.posix.dirname(text), path.posix.basename(text)];
    const group = groupOf(apiVersion);
    if (!group.includes('.') || builtinKind(apiVersion, kind)) return [];
    const ofGroup = [...apis].flatMap(([version, resources]) => (groupOf(version) === group ? resources : []));
    const plural = ofGroup.find((resource) => resource.kind === kind)?.name;
    return [[text, plural && `${plural}.${group}`] as const];
  });
  return new Map(used);
}

async function builtinSchemas(kubectl: Kubectl, apis: Apis, minor: number): Promise<StoredSchemas> {
  const builtin = [...apis].filter(([apiVersion]) => isBuiltinGroup(groupOf(apiVersion)));
  const parts = await inBatches(builtin, async ([apiVersion, resources]) => {
    const document = await kubectl.raw<OpenApiDocument>(`/openapi/v3${apiPath(apiVersion)}`);
    const { kinds, types } = readOpenApi(apiVersion, document, resources);
    const stored = kinds.map(({ kind, type, plural, namespaced }): [string, StoredKind] => [
      kind,
      { type, plural, namespaced, served: [minor] },
    ]);
    return { kinds: [apiVersion, Object.fromEntries(stored)] as const, types: [...types] };
  });
  return {
    kinds: Object.fromEntries(parts.map(({ kinds }) => kinds)),
    types: Object.fromEntries(parts.flatMap(({ types }) => types)),
  };
}

async function mutatingWebhooksIn(kubectl: Kubectl, apis: Apis): Promise<ValueMap[]> {
  const served = [...apis].flatMap(([apiVersion, resources]) =>
    resources.map(({ kind }) => `${kind}.${groupOf(apiVersion)}`),
  );
  const kinds = MUTATING_KINDS.filter((kind) => served.includes(kind));
  try {
    return (await inBatches(kinds, (kind) => kubectl.objects<ValueMap>([kind]))).flat().flatMap(webhooksOf);
  } catch (error) {
    if (!isForbidden(error)) throw error;
    progress('You may not list the mutating webhooks, so an object that one of them changes needs computedFields.');
    return [];
  }
}

/** Asks the cluster everything first, so that a failure leaves the saved files as they were. */
export async function pullCluster(
  name: string,
  app: KindsOfApp,
  kubectl: Kubectl,
  folder: ProjectFolder,
): Promise<void> {
  progress(`Reading the cluster ${name} through ${kubectl.description}`);
  const { gitVersion: version } = await kubectl.raw<{ gitVersion: string }>('/version');
  const minor = minorOf(version);
  if (Number.isNaN(minor)) throw new CommandError(`The cluster gives its version as ${version}, which is not 1.x.`);
  const apis = await discover(kubectl);
  const used = customKindsUsed(app.kinds, apis);
  const names = [...new Set(used.values())].filter((crd) => crd !== undefined);
  const crds = names.length === 0 ? [] : await kubectl.objects<LiveCrd>(['customresourcedefinitions', '--', ...names]);
  const withoutCrd = [...used].filter(([, crd]) => crd && !crds.some(({ metadata }) => metadata.name === crd));
  const cluster: ClusterFile = {
    version,
    apis: Object.fromEntries([...apis].map(([api, resources]) => [api, resources.map(({ kind }) => kind).sort()])),
    withoutCrd: withoutCrd.map(([kind]) => kind).sort(),
    mutatingWebhooks: await mutatingWebhooksIn(kubectl, apis),
  };

  const files = new Map<string, object>([[CLUSTER_FILE, { ...NOTICE, ...cluster }]]);
  if (minor > NEWEST_TESTED_MINOR)
    files.set(SCHEMAS_FILE, { ...NOTICE, ...(await builtinSchemas(kubectl, apis, minor)) });
  for (const { apiVersion, kind, metadata, spec } of crds) {
    // A conversion webhook's certificate changes often, and no check reads it.
    const crd = { apiVersion, kind, metadata: { name: metadata.name }, spec: without(spec, 'conversion') };
    files.set(path.join(CRDS_FOLDER, `${path.basename(metadata.name)}.json`), crd);
  }
  const home = folder.clusterFolder(name);
  for (const [file, content] of files)
    save(folder, path.join(home, file), `${JSON.stringify(content, undefined, 2)}\n`);
  const kept = [CRDS_FOLDER, ...files.keys()].map((file) => path.join(home, file));
  for (const parent of [home, path.join(home, CRDS_FOLDER)]) removeAllBut(parent, kept);

  progress(
    `Saved Kubernetes ${version}, ${counted(apis.size, 'API')} and ${counted(crds.length, 'CRD')} in ${shownPath(home)}.`,
  );
  const lacksCrd = (kind: string): boolean =>
    app.withoutCrd.includes(`${path.posix.basename(kind)}.${groupOf(path.posix.dirname(kind))}`);
  const absent = [...used].filter(([kind, crd]) => crd === undefined && lacksCrd(kind)).map(([kind]) => kind);
  if (absent.length > 0) {
    progress(`The cluster does not serve ${absent.join(', ')}.`);
    progress('Install the CRD and pull again, or give it to Checks.of(app).addCrds().');
  }
}

export function dropUnusedClusters(names: readonly string[], folder: ProjectFolder): void {
  const used = names.map((name) => folder.clusterFolder(name));
  for (const unused of removeAllBut(folder.clusters, used)) progress(`Removed ${shownPath(unused)}`);
}
