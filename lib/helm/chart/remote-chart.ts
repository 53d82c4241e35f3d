import type { ReleaseSpec } from '../release';

/** Where a release's chart comes from. It holds no credentials. */
export interface RemoteChart {
  /** A URL, or a name from `helm repo add`. Empty where `chart` says it all. */
  readonly repository: string;
  /** A name, `repository/name`, an `oci://` reference or the URL of an archive. */
  readonly chart: string;
  /** Empty for the newest. */
  readonly version: string;
  /** For people: the last part of `chart`. */
  readonly name: string;
}

/** A URL without its `user:password@` and its query, which may be a signature. */
function withoutCredentials(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/]*@/, '$1').replace(/\/*(\?.*)?$/, '');
}

/** Undefined for a local or missing chart, and where only Terraform will know the source. */
export function remoteChartOf({
  props,
  localChart,
}: Pick<ReleaseSpec, 'props' | 'localChart'>): RemoteChart | undefined {
  const [repository, chart, version] = [props.repository ?? '', props.chart, props.version ?? ''];
  if (typeof repository !== 'string' || typeof chart !== 'string' || typeof version !== 'string') return undefined;
  const isRemote = repository === '' ? /^\w+:\/\/|^\w[^/]*\/[^/]+(?<!\.tgz)$/.test(chart) : chart !== '';
  if (localChart !== undefined || !isRemote) return undefined;
  const reference = withoutCredentials(chart.trim());
  const name = reference.slice(reference.lastIndexOf('/') + 1).replace(/\.tgz$|@.*/, '');
  return { repository: withoutCredentials(repository.trim()), chart: reference, version: version.trim(), name };
}

export function describeChart({ name, version }: RemoteChart): string {
  return `${name} ${version}`.trim();
}
