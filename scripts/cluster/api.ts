import * as https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';

// What the server returns is checked by the tests that read it, not by the compiler.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

export interface Response {
  readonly ok: boolean;
  readonly status: number;
  readonly body: Json;
}

/** JSON with bigints as bare digits. */
export function toJson(value: unknown): string {
  const marked = JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? `\0bigint${item}` : item));
  return marked.replace(/"\\u0000bigint(-?\d+)"/g, '$1');
}

/** Longer than the server's own limit on a request. */
const ANSWER_TIMEOUT_MS = 90_000;

async function waitUntil(condition: () => Promise<boolean>, failure: string): Promise<void> {
  for (const deadline = Date.now() + ANSWER_TIMEOUT_MS; !(await condition()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(failure);
  }
}

const refusal = (message: string): Response => ({ ok: false, status: 404, body: { message } });

/** A small client for the API server on loopback. */
export class Api {
  private readonly agent: https.Agent;
  private readonly discovered = new Map<string, Json[]>();

  constructor(
    private readonly port: number,
    private readonly token: string,
    ca: string,
  ) {
    this.agent = new https.Agent({ ca, keepAlive: true, maxSockets: 8 });
  }

  request(method: string, path: string, body?: unknown, contentType = 'application/json'): Promise<Response> {
    const payload = body === undefined ? '' : toJson(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      accept: 'application/json',
      'content-type': contentType,
      // Node sends none with a DELETE, and the server would read that body as the start of the next request.
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise((resolve, reject) => {
      const options = { host: '127.0.0.1', port: this.port, method, path, headers, agent: this.agent };
      const request = https.request(options, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
        response.on('error', reject).on('end', () => {
          const status = response.statusCode ?? 0;
          const isJson = response.headers['content-type']?.includes('json') ?? false;
          resolve({ ok: status < 300, status, body: isJson ? JSON.parse(text) : { message: text } });
        });
      });
      request.setTimeout(ANSWER_TIMEOUT_MS, () => request.destroy(new Error(`No answer to ${method} ${path}`)));
      request.on('error', reject).end(payload);
    });
  }

  /** A server-side apply, as `kubectl apply --server-side` makes it. The namespace defaults to `default`. */
  async apply(object: Json, options: { dryRun?: boolean } = {}): Promise<Response> {
    const path = await this.pathOf(object);
    if (typeof path !== 'string') return path;
    const query = `fieldManager=oracle&force=true&fieldValidation=Strict${options.dryRun ? '&dryRun=All' : ''}`;
    return this.request('PATCH', `${path}?${query}`, object, 'application/apply-patch+yaml');
  }

  /** Would the server take this? The body is what it would store. */
  dryRun(object: Json): Promise<Response> {
    return this.apply(object, { dryRun: true });
  }

  /** Would `kubectl create` get this past the server? */
  async dryRunCreate(object: Json): Promise<Response> {
    const path = await this.pathOf(object);
    if (typeof path !== 'string') return path;
    return this.request('POST', `${path.slice(0, path.lastIndexOf('/'))}?fieldValidation=Strict&dryRun=All`, object);
  }

  /** The live object with this one's apiVersion, kind, namespace and name. */
  async get(object: Json): Promise<Json | undefined> {
    const path = await this.pathOf(object);
    const response = typeof path === 'string' ? await this.request('GET', path) : path;
    return response.ok ? response.body : undefined;
  }

  async delete(object: Json): Promise<Response> {
    const path = await this.pathOf(object);
    return typeof path === 'string' ? this.request('DELETE', path, { propagationPolicy: 'Background' }) : path;
  }

  /** Applies a CRD and waits until its kind is served. */
  async installCrd(crd: Json): Promise<void> {
    const response = await this.apply(crd);
    if (!response.ok) throw new Error(`The server refused the CRD: ${response.body.message}`);
    const version = crd.spec.versions.find((candidate: Json) => candidate.served).name;
    const isServed = async (): Promise<boolean> =>
      (await this.resource(`${crd.spec.group}/${version}`, crd.spec.names.kind)) !== undefined;
    await waitUntil(isServed, `${crd.metadata.name} was never served`);
  }

  /** Deletes a CRD, if there is one, and waits until it is gone. */
  async removeCrd(crd: Json): Promise<void> {
    const response = await this.delete(crd);
    if (!response.ok && response.status !== 404) throw new Error(`The server kept the CRD: ${response.body.message}`);
    await waitUntil(async () => (await this.get(crd)) === undefined, `${crd.metadata.name} was never removed`);
    this.discovered.clear();
  }

  close(): void {
    this.agent.destroy();
  }

  private async resource(apiVersion: string, kind: string): Promise<Json | undefined> {
    const find = (): Json =>
      this.discovered.get(apiVersion)?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
    if (!find())
      this.discovered.set(apiVersion, (await this.request('GET', basePath(apiVersion))).body.resources ?? []);
    return find();
  }

  private async pathOf(object: Json): Promise<string | Response> {
    const { apiVersion, kind, metadata } = object;
    const resource = typeof apiVersion === 'string' ? await this.resource(apiVersion, kind) : undefined;
    if (!resource)
      return refusal(`no matches for kind ${toJson(kind ?? null)} in version ${toJson(apiVersion ?? null)}`);
    if (typeof metadata?.name !== 'string' || metadata.name === '') return refusal('resource name may not be empty');
    const scope = resource.namespaced ? `/namespaces/${encodeURIComponent(metadata.namespace || 'default')}` : '';
    return `${basePath(apiVersion)}${scope}/${resource.name}/${encodeURIComponent(metadata.name)}`;
  }
}

export function basePath(apiVersion: string): string {
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion.split('/').map(encodeURIComponent).join('/')}`;
}
