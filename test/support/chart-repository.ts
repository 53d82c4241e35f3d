import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { chartArchive, type ChartParts } from './charts';

const digestOf = (content: string | Buffer) => `sha256:${createHash('sha256').update(content).digest('hex')}`;

export interface RepositoryOptions {
  /** `user:password`, which every request must then have. */
  readonly login?: string;
  readonly tls?: https.ServerOptions;
}

/** A chart repository on loopback. It serves each chart through index.yaml, and as a registry under `charts/`. */
export class ChartRepository {
  readonly files = new Map<string, string | Buffer>();
  readonly requests: string[] = [];
  private readonly entries = {};
  private readonly server: http.Server;

  constructor(private readonly options: RepositoryOptions = {}) {
    const answer = this.answer.bind(this);
    this.server = options.tls ? https.createServer(options.tls, answer) : http.createServer(answer);
    this.files.set('/v2/', '{}');
  }

  get host() {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get url() {
    return `${this.options.tls ? 'https' : 'http'}://${this.host}`;
  }

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  async stop() {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  add(name: string, version: string, parts: ChartParts = {}) {
    const archive = fs.readFileSync(chartArchive({ ...parts, meta: { version } }, name));
    const metadata = { apiVersion: 'v2', name, version };
    (this.entries[name] ??= []).push({ ...metadata, urls: [`${name}-${version}.tgz`] });
    this.files.set(`/${name}-${version}.tgz`, archive);
    this.files.set('/index.yaml', JSON.stringify({ apiVersion: 'v1', entries: this.entries }));

    const blob = (type: string, content: string | Buffer) => {
      this.files.set(`/v2/charts/${name}/blobs/${digestOf(content)}`, content);
      return { mediaType: `application/vnd.cncf.helm.${type}`, digest: digestOf(content), size: content.length };
    };
    const manifest = JSON.stringify({
      schemaVersion: 2,
      config: blob('config.v1+json', JSON.stringify(metadata)),
      layers: [blob('chart.content.v1.tar+gzip', archive)],
    });
    for (const tag of [version, digestOf(manifest)]) this.files.set(`/v2/charts/${name}/manifests/${tag}`, manifest);
    this.files.set(`/v2/charts/${name}/tags/list`, JSON.stringify({ tags: this.entries[name].map((e) => e.version) }));
    return this;
  }

  private answer({ url, headers }: http.IncomingMessage, response: http.ServerResponse) {
    this.requests.push(url);
    const { login } = this.options;
    if (login && headers.authorization !== `Basic ${Buffer.from(login).toString('base64')}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="charts"' }).end();
    }
    const content = this.files.get(url.replace(/\?.*/, ''));
    if (content === undefined) return response.writeHead(404).end();
    const type = url.includes('/manifests/') ? 'vnd.oci.image.manifest.v1+json' : 'octet-stream';
    response.writeHead(200, {
      'content-type': `application/${type}`,
      'content-length': Buffer.byteLength(content),
      'docker-content-digest': digestOf(content),
    });
    return response.end(content);
  }
}
