/** What an app tells the command line that runs it. */
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import type { Findings } from '../check/finding-collector';
import type { Skipped } from '../check/skipped';
import type { RemoteChart } from '../helm/chart/remote-chart';
import type { Cluster } from '../kubernetes/cluster';
import type { Crd } from '../schema/crd';

export interface Login {
  readonly username: string;
  readonly password: string;
}

/** A remote chart, with all that it takes to download it. */
export interface ChartToPull extends RemoteChart {
  readonly login?: Login;
  /** That of the repository's or the archive's URL, with its `?`. */
  readonly query: string;
  readonly passCredentials: boolean;
  readonly devel: boolean;
  readonly caFile?: string;
  readonly certFile?: string;
  readonly keyFile?: string;
}

/** A chart on disk, under the texts by which a release's `chart` may name it. */
export interface KnownChart {
  readonly names: readonly string[];
  readonly location: string;
}

/** The settings that choose a provider's cluster, each with the variable that stands in for it. */
export const CLUSTER_SETTINGS = {
  host: 'KUBE_HOST',
  config_path: 'KUBE_CONFIG_PATH',
  config_paths: 'KUBE_CONFIG_PATHS',
  config_context: 'KUBE_CTX',
  config_context_cluster: 'KUBE_CTX_CLUSTER',
  proxy_url: 'KUBE_PROXY_URL',
} as const;

export type ClusterSetting = keyof typeof CLUSTER_SETTINGS;

/** How a provider reaches its cluster. */
export interface Connection {
  /** For people: `the helm provider of the stack shop`. */
  readonly provider: string;
  /** What its block sets. Null stands for a value that only Terraform knows. */
  readonly settings: Readonly<Partial<Record<ClusterSetting, string | readonly string[] | null>>>;
  /** Where Terraform runs, and so where a relative path starts. */
  readonly folder: string;
  /** The variables win over the block for manifests, and lose for other resources. */
  readonly environmentCompetes?: boolean;
  /** What `targetCluster` calls the cluster. */
  readonly clusterName?: string;
}

export interface ReleaseName {
  readonly name: string;
  readonly namespace: string;
}

/** An object that the app takes over, with who is to own it. */
export interface AdoptedObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** For a `kubernetes_manifest`. The typed resources and Helm don't apply on the server's side. */
  readonly fieldManager?: string;
  readonly release?: ReleaseName;
  /** It is a hook of that release, or in its crds/ folder. */
  readonly isOutsideManifest?: true;
}

/** A safe manifest or release. A name is absent where it is a token. */
export interface DeclaredResource {
  /** Absent for a release. */
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  /** The fields that the user leaves to others, by `computedFields` or `ignoreChanges`. */
  readonly ignoredFields: readonly string[];
  readonly hasWriteOnlyValues: boolean;
}

/** What the safe resources of one stack do through one provider. */
export interface ProviderUse {
  readonly stack: string;
  /** `kubernetes` or `helm`. */
  readonly type: string;
  /** `''` for the default provider. */
  readonly alias: string;
  readonly cluster: Cluster;
  readonly connection: Connection;
  readonly resources: readonly DeclaredResource[];
  /** As `apiVersion/Kind`. */
  readonly kinds: string[];
  readonly adopted: AdoptedObject[];
  /** The constructs with `adopt` whose objects can't be told, as where a name is a token. */
  readonly unresolved: string[];
}

export interface AppReport extends Findings {
  readonly stacks: number;
  readonly skipped: Skipped;
  readonly chartsToPull: readonly ChartToPull[];
  /** The constructs whose chart's source holds a token. */
  readonly unresolvedCharts: readonly string[];
  readonly charts: readonly KnownChart[];
  readonly crds: readonly Crd[];
  readonly providers: readonly ProviderUse[];
}

/** What the command line puts in the app's environment, as JSON. */
export interface ReportRequest {
  readonly file: string;
  /** The report may hold a repository's password, so the file is encrypted with a key that only the two have. */
  readonly key: string;
  /** The output folder of a real synth, from which the path of a chart may lead. */
  readonly outdir: string;
  /** CRDs are large, and only `types` needs them. */
  readonly withCrds: boolean;
  /** After its report the app goes on, and writes its stacks. */
  readonly synthesizes: boolean;
}

const CIPHER = 'aes-256-ctr';
// Each key is used once.
const COUNTER = Buffer.alloc(16);

export function newRequest(request: Omit<ReportRequest, 'key'>): ReportRequest {
  return { ...request, key: randomBytes(32).toString('hex') };
}

/** A bigint is rounded. Only a bound in a CRD can be one, and no generated type depends on that. */
export function toJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) => (typeof value === 'bigint' ? Number(value) : value));
}

export function writeReport({ file, key }: ReportRequest, report: AppReport): void {
  const json = toJson(report);
  fs.writeFileSync(file, createCipheriv(CIPHER, Buffer.from(key, 'hex'), COUNTER).update(json), { flag: 'wx' });
}

export function readReport({ file, key }: ReportRequest): AppReport {
  const json = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), COUNTER).update(fs.readFileSync(file));
  return JSON.parse(json.toString()) as AppReport;
}
