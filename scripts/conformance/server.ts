import { valueAt, type ValueMap } from '../../lib/core/value';
import { builtinKind } from '../../lib/schema/builtin';
import type { Api } from '../cluster/api';
import { placesIn } from './mutations';

/** Refusals that rest on what the cluster holds or how it was started, which no offline check can know. */
const CLUSTER_STATE = [
  /no PriorityClass with name/,
  // Other than for the two classes that every cluster has.
  /priority admission controller computed (?!200000[01]000 )/,
  // Where the ServiceAccount admission plugin runs, as it does in a real cluster, it fills the name in.
  /^[^[]*volumes\S+ Forbidden: must not be specified when serviceAccountName is not set$/,
  /admin access to devices requires the .* label on the containing namespace/,
  /RuntimeClass "[^"]*" not found/,
  /provided (IP|port) is already allocated/,
  /provided (IP \([^)]*\)|port) is not in the valid range/,
  /the provided network does not match the current range/,
  /not configured on this cluster|cluster is not configured for dual-stack/,
];

export function restsOnClusterState(refusal: string): boolean {
  return CLUSTER_STATE.some((pattern) => pattern.test(refusal));
}

/** A dry run allocates no node port, so only a real create finds that one is out of range. */
function hasImpossibleNodePort(object: ValueMap): boolean {
  if (object.kind !== 'Service' || !/^(NodePort|LoadBalancer)$/.test(String(valueAt(object, 'spec', 'type')))) {
    return false;
  }
  const nodePorts = [valueAt(object, 'spec', 'ports')].flat().map((port) => valueAt(port, 'nodePort'));
  return [...nodePorts, valueAt(object, 'spec', 'healthCheckNodePort')].some((n) => Number(n) < 0 || Number(n) > 65535);
}

function isCustomWithNull(object: ValueMap): boolean {
  const isCustom = builtinKind(String(object.apiVersion), String(object.kind)) === undefined;
  return isCustom && placesIn(object).some(({ value }) => value === null);
}

export interface Verdict {
  readonly refusal?: string;
  /** What the server would store, where it takes the object. */
  readonly stored?: ValueMap;
}

/**
 * Asks by a dry run. A missing namespace is created where its name allows that,
 * because the server would look no further.
 */
async function ask(api: Api, object: ValueMap): Promise<Verdict> {
  let response = await api.dryRun(object);
  if (response.status === 404 && response.body.details?.kind === 'namespaces') {
    const created = await api.apply({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: response.body.details.name },
    });
    if (created.ok) response = await api.dryRun(object);
  }
  // A create prunes the null fields of a custom resource, as the library does. An apply doesn't.
  if (!response.ok && /Invalid value: "null"/.test(response.body.message)) {
    response = await api.dryRunCreate(object);
  } else if (response.ok && isCustomWithNull(object)) {
    const created = await api.dryRunCreate(object);
    if (/Required value/.test(created.body.message)) response = created;
  }
  // Other trials create namespaces, and an update checks less. A create validates before it finds the name taken.
  if (response.ok && object.kind === 'Namespace') {
    const created = await api.dryRunCreate(object);
    if (created.status !== 409) response = created;
  }
  if (response.ok && hasImpossibleNodePort(object)) response = await api.apply(object);
  return response.ok ? { stored: response.body } : { refusal: String(response.body.message) };
}

const isHangUp = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'ECONNRESET';

/** The server's verdict. It hangs up where an object makes its handler panic, so twice in a row is a refusal. */
export async function askServer(api: Api, object: ValueMap): Promise<Verdict> {
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      return await ask(api, object);
    } catch (error) {
      if (!isHangUp(error)) throw error;
    }
  }
  return { refusal: 'The server hangs up on this object.' };
}
