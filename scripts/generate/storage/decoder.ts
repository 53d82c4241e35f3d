import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { builtinKind } from '../../../lib/schema/builtin';
import { basePath, type Json, type Response } from '../../cluster/api';
import { ControlPlane } from '../../cluster/control-plane';

const POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [{ level: 'Request', users: ['admin'], verbs: ['create'] }, { level: 'None' }],
};

/**
 * Shows what a server makes of any object, valid or not: its audit log holds each request as it is after decoding
 * into the Go types and defaulting, and before validation. kubectl-convert does the same for only some of the kinds.
 */
export class Decoder {
  private sent = 0;

  private constructor(
    private readonly plane: ControlPlane,
    private readonly directory: string,
  ) {}

  static async start(release: string, flags: readonly string[]): Promise<Decoder> {
    const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-k8s-audit-'));
    const policy = path.join(directory, 'policy.json');
    fs.writeFileSync(policy, JSON.stringify(POLICY));
    const audit = [`--audit-policy-file=${policy}`, `--audit-log-path=${path.join(directory, 'audit.log')}`];
    return new Decoder(await ControlPlane.start({ release, serverFlags: [...flags, ...audit] }), directory);
  }

  /** A dry run. */
  create(object: Json, manager = 'probe'): Promise<Response> {
    const kind = builtinKind(object.apiVersion, object.kind);
    const collection = `${basePath(object.apiVersion)}${kind?.namespaced ? '/namespaces/default' : ''}/${kind?.plural}`;
    return this.plane.api.request('POST', `${collection}?dryRun=All&fieldManager=${manager}`, object);
  }

  /** Undefined for an object that the server can't decode. */
  async decode(objects: readonly Json[]): Promise<Json[]> {
    const managers = objects.map(() => `probe-${this.sent++}`);
    await Promise.all(objects.map((object, index) => this.create(object, managers[index])));
    // The server writes an entry just after it has answered.
    for (let attempt = 0; attempt < 100; attempt++) {
      const logged = this.readLog();
      if (managers.every((manager) => logged.has(manager))) return managers.map((manager) => logged.get(manager));
      await sleep(100);
    }
    throw new Error('The audit log lacks some of the requests');
  }

  async stop(): Promise<void> {
    await this.plane.stop();
    fs.rmSync(this.directory, { recursive: true, force: true });
  }

  private readLog(): Map<string, Json> {
    const lines = fs.readFileSync(path.join(this.directory, 'audit.log'), 'utf8').split('\n').slice(0, -1);
    const events: Json[] = lines.map((line) => JSON.parse(line));
    return new Map(events.map((event) => [event.requestURI.split('fieldManager=')[1], event.requestObject]));
  }
}
