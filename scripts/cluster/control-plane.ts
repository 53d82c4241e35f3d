import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as net from 'node:net';
import * as os from 'node:os';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Api } from './api';
import { run, type RunResult } from './run';
import { tool } from './tools';

export interface ControlPlaneOptions {
  /** One of KUBERNETES_RELEASES. The newest by default. */
  readonly release?: string;
  /** Also run the controllers that let Namespaces, Jobs and claims be deleted, or else those named. */
  readonly controllers?: boolean | readonly string[];
  /** Run the admission plugin that gives Pods their token. A Pod's ServiceAccount must then exist. */
  readonly admitsServiceAccounts?: boolean;
  /** Only for a test that registers no webhook but those that it serves itself, on loopback. */
  readonly callsMutatingWebhooks?: boolean;
  readonly serverFlags?: readonly string[];
}

const CONTROLLERS = 'namespace,garbagecollector,pvc-protection,pv-protection,clusterrole-aggregation';
const START_TIMEOUT_MS = 180_000;

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** etcd and kube-apiserver on loopback, with nothing that would dial out. */
export class ControlPlane {
  /** Scratch space that goes when the control plane stops. */
  readonly directory = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-k8s-'));
  readonly kubeconfig = path.join(this.directory, 'kubeconfig');
  private readonly processes: ChildProcess[] = [];
  private client?: Api;
  private readonly kill = (): void => this.processes.forEach((child) => child.kill('SIGKILL'));

  static async start(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
    const plane = new ControlPlane();
    process.on('exit', plane.kill);
    try {
      await plane.boot(options);
    } catch (error) {
      await plane.stop();
      throw error;
    }
    return plane;
  }

  get api(): Api {
    if (!this.client) throw new Error('The control plane is not running');
    return this.client;
  }

  /** Points kubectl, Helm and both providers at this cluster, and keeps their caches in its scratch space. */
  get env(): NodeJS.ProcessEnv {
    return {
      KUBECONFIG: this.kubeconfig,
      KUBE_CONFIG_PATH: this.kubeconfig,
      KUBECACHEDIR: this.file('kube-cache'),
      HELM_CACHE_HOME: this.file('helm-cache'),
      HELM_CONFIG_HOME: this.file('helm-config'),
      HELM_DATA_HOME: this.file('helm-data'),
    };
  }

  kubectl(args: readonly string[], input?: string): Promise<RunResult> {
    return run(tool('kubectl'), args, { env: this.env, input });
  }

  helm(args: readonly string[]): Promise<RunResult> {
    return run(tool('helm'), args, { env: this.env });
  }

  async stop(): Promise<void> {
    this.client?.close();
    const running = this.processes.filter((child) => child.exitCode === null && child.signalCode === null);
    this.kill();
    await Promise.all(running.map((child) => once(child, 'exit')));
    process.off('exit', this.kill);
    fs.rmSync(this.directory, { recursive: true, force: true });
  }

  private file(name: string): string {
    return path.join(this.directory, name);
  }

  private launch(name: string, release: string | undefined, args: readonly string[]): void {
    const log = fs.openSync(this.file(`${name}.log`), 'a');
    const env = { ...process.env, GOGC: '400' };
    this.processes.push(spawn(tool(name, release), args, { env, stdio: ['ignore', log, log] }));
    fs.closeSync(log);
  }

  private async boot({
    release,
    controllers,
    admitsServiceAccounts,
    callsMutatingWebhooks,
    serverFlags = [],
  }: ControlPlaneOptions): Promise<void> {
    const [clientPort, peerPort, port = 0] = await freePorts(3);
    const [etcd, peer] = [`http://127.0.0.1:${clientPort}`, `http://127.0.0.1:${peerPort}`];
    const token = randomUUID();
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    fs.writeFileSync(this.file('sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
    fs.writeFileSync(this.file('tokens.csv'), `${token},admin,admin,system:masters\n`);

    this.launch('etcd', undefined, [
      `--data-dir=${this.file('etcd')}`,
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      '--unsafe-no-fsync',
    ]);
    this.launch('kube-apiserver', release, [
      `--etcd-servers=${etcd}`,
      `--cert-dir=${this.directory}`,
      `--secure-port=${port}`,
      `--token-auth-file=${this.file('tokens.csv')}`,
      `--service-account-key-file=${this.file('sa.key')}`,
      `--service-account-signing-key-file=${this.file('sa.key')}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      '--service-cluster-ip-range=10.96.0.0/12',
      '--allow-privileged',
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      // With these two, no APIService or webhook that a test applies makes the server dial out.
      '--enable-aggregator-routing',
      `--disable-admission-plugins=${callsMutatingWebhooks ? '' : 'MutatingAdmissionWebhook,'}ValidatingAdmissionWebhook`,
      ...(admitsServiceAccounts ? [] : ['--disable-admission-plugins=ServiceAccount']),
      ...serverFlags,
    ]);
    await this.waitUntilReady(port, token);
    this.writeKubeconfig(port, token);
    if (controllers) {
      const flags = [`--kubeconfig=${this.kubeconfig}`, '--secure-port=0', '--leader-elect=false'];
      this.launch('kube-controller-manager', release, [
        ...flags,
        `--controllers=${controllers === true ? CONTROLLERS : controllers.join()}`,
      ]);
    }
  }

  private async waitUntilReady(port: number, token: string): Promise<void> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (Date.now() < deadline && this.processes.every((child) => child.exitCode === null)) {
      await sleep(200);
      // The server writes its key after its certificate.
      if (!fs.existsSync(this.file('apiserver.key'))) continue;
      const api = (this.client ??= new Api(port, token, fs.readFileSync(this.file('apiserver.crt'), 'utf8')));
      const answers = (at: string): Promise<boolean> =>
        api.request('GET', at).then(
          (response) => response.ok,
          () => false,
        );
      if ((await answers('/readyz')) && (await answers('/api/v1/namespaces/default'))) return;
    }
    const logs = ['etcd', 'kube-apiserver'].map((name) => fs.readFileSync(this.file(`${name}.log`), 'utf8'));
    throw new Error(`The control plane did not start:\n${logs.map((log) => log.slice(-2000)).join('\n')}`);
  }

  private writeKubeconfig(port: number, token: string): void {
    const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': this.file('apiserver.crt') };
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    };
    fs.writeFileSync(this.kubeconfig, JSON.stringify(config), { mode: 0o600 });
  }
}
