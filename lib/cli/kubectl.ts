import * as fs from 'node:fs';
import * as path from 'node:path';
import { ProgramError, run } from '../core/programs';
import type { ValueMap } from '../core/value';
import { groupOf, type ObjectId, objectKey } from '../kubernetes/identity';
import { builtinKind, OLDEST_MINOR } from '../schema/builtin';
import type { ApiResource } from '../schema/builtin/openapi';
import type { ManagedFields } from './field-managers';
import { scratchFolder } from './files';

/** An object whose name is known. */
export interface NamedObject extends ObjectId {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

export type LiveObject = ValueMap & {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly resourceVersion: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
    readonly managedFields?: readonly ManagedFields[];
  };
};

export function idOf({ apiVersion, kind, metadata: { name, namespace } }: LiveObject): NamedObject {
  return { apiVersion, group: groupOf(apiVersion), kind, name, namespace };
}

const stubOf = ({ apiVersion, kind, name, namespace }: NamedObject): object => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
});

/** A stable kind that every supported server has needs no discovery, which takes a process for each API. */
function alwaysServed({ apiVersion, kind }: NamedObject): { namespaced: boolean } | undefined {
  const builtin = /v\d+$/.test(apiVersion) ? builtinKind(apiVersion, kind) : undefined;
  return builtin?.served.includes(OLDEST_MINOR) ? builtin : undefined;
}

/** The field manager of all that the commands write. */
export const OWN_MANAGER = 'cdktf-safe-k8s';
const ATTEMPTS = 5;
const AT_ONCE = 8;

/** Like `Promise.all` over `map`, with only a few processes at a time. */
export async function inBatches<T, R>(items: readonly T[], action: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += AT_ONCE) {
    results.push(...(await Promise.all(items.slice(start, start + AT_ONCE).map(action))));
  }
  return results;
}

export const isForbidden = (error: unknown): boolean =>
  error instanceof ProgramError && error.stderr.includes('(Forbidden)');

export const apiPath = (apiVersion: string): string => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;

/** The user's kubectl, pointed at one cluster. `connect` gives that of a provider. */
export class Kubectl {
  /** For people: the context and its server. */
  readonly description: string;
  private readonly apis = new Map<string, Promise<ApiResource[]>>();

  constructor(
    /** With this, and `context` as its `--kube-context`, helm reaches the same cluster. */
    readonly env: NodeJS.ProcessEnv,
    readonly context: string,
    readonly server: string,
  ) {
    this.description = `the context ${context} (${server})`;
  }

  async run(args: readonly string[], input?: string): Promise<string> {
    try {
      return await run('kubectl', [`--context=${this.context}`, ...args], { input, env: this.env });
    } catch (error) {
      if (!(error instanceof ProgramError)) throw error;
      throw new ProgramError(`kubectl failed with ${this.description}: ${error.message}`, error.outcome, error.stderr);
    }
  }

  async json<T>(args: readonly string[]): Promise<T> {
    return JSON.parse(await this.run(args)) as T;
  }

  raw<T>(url: string): Promise<T> {
    return this.json(['get', `--raw=${url}`]);
  }

  /** The objects that `kubectl get` finds, as a list however many there are. */
  async objects<T>(args: readonly string[], input?: string): Promise<T[]> {
    const text = await this.run(['get', '--output=json', '--ignore-not-found', ...args], input);
    const found = JSON.parse(text || '{"kind":"List","items":[]}') as T & { kind: string; items: T[] };
    return found.kind === 'List' ? found.items : [found];
  }

  /** None where the API is not served, or its extension server is down. */
  resources(apiVersion: string): Promise<ApiResource[]> {
    const known = this.apis.get(apiVersion) ?? this.discover(apiVersion);
    this.apis.set(apiVersion, known);
    return known;
  }

  /**
   * Each object with what the cluster has of it. Only the server knows a kind's scope, so the id that comes back has a
   * namespace just where the kind has one. An object of a kind that is not served is left out.
   */
  async find<T extends { readonly id: NamedObject }>(wanted: readonly T[]): Promise<(T & { live?: LiveObject })[]> {
    const versions = [...new Set(wanted.flatMap(({ id }) => (alwaysServed(id) ? [] : id.apiVersion)))];
    const apis = new Map(await inBatches(versions, async (each) => [each, await this.resources(each)] as const));
    const served = wanted.flatMap((each) => {
      const { apiVersion, kind, name, namespace = 'default' } = each.id;
      const api = alwaysServed(each.id) ?? apis.get(apiVersion)?.find((candidate) => candidate.kind === kind);
      const id = {
        apiVersion,
        group: groupOf(apiVersion),
        kind,
        name,
        namespace: api?.namespaced ? namespace : undefined,
      };
      return api ? [{ ...each, id }] : [];
    });
    if (served.length === 0) return [];
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: served.map(({ id }) => stubOf(id)) });
    const found = await this.objects<LiveObject>(['--show-managed-fields', '--filename=-'], list);
    const byKey = new Map(found.map((live) => [objectKey(idOf(live)), live]));
    return served.map((each) => ({ ...each, live: byKey.get(objectKey(each.id)) }));
  }

  /** Sends a merge patch, and gives the object that results. The patch may hold a secret, so it is in no argument. */
  async patch(live: LiveObject, patch: object, flags: readonly string[] = []): Promise<LiveObject> {
    const file = path.join(scratchFolder(), 'patch.json');
    fs.writeFileSync(file, JSON.stringify(patch));
    const args = ['patch', '--filename=-', '--type=merge', `--patch-file=${file}`, `--field-manager=${OWN_MANAGER}`];
    try {
      const all = [...args, '--output=json', '--show-managed-fields', ...flags];
      return JSON.parse(await this.run(all, JSON.stringify(stubOf(idOf(live))))) as LiveObject;
    } finally {
      fs.rmSync(file);
    }
  }

  /** Patches an object as it was read. If anyone has written it since, reads it again and makes the patch anew. */
  async update(
    live: LiveObject,
    patchFor: (current: LiveObject) => { readonly metadata?: unknown },
    attempt = 1,
  ): Promise<LiveObject> {
    const patch = patchFor(live);
    const metadata = { ...(patch.metadata as object), resourceVersion: live.metadata.resourceVersion };
    try {
      return await this.patch(live, { ...patch, metadata });
    } catch (error) {
      if (attempt === ATTEMPTS || !String(error).includes('(Conflict)')) throw error;
      const [found] = await this.find([{ id: idOf(live) }]);
      return this.update(found?.live ?? live, patchFor, attempt + 1);
    }
  }

  private async discover(apiVersion: string): Promise<ApiResource[]> {
    try {
      const { resources } = await this.raw<{ resources?: ApiResource[] }>(apiPath(apiVersion));
      return (resources ?? []).filter(({ name }) => !name.includes('/'));
    } catch (error) {
      if (error instanceof ProgramError && /\((NotFound|ServiceUnavailable)\)/.test(error.message)) return [];
      throw error;
    }
  }
}
