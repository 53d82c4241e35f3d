import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { run, succeeded } from '../../scripts/cluster/run';
import { ROOT } from '../../scripts/cluster/tools';

/** A user's project in a temporary folder, which sees the library only as npm installs it. */
export class UserProject {
  readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-k8s-user-'));

  write(name: string, content: string | object) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }

  read(name: string) {
    return fs.readFileSync(path.join(this.folder, name), 'utf8');
  }

  /** The synthesized configuration of a stack. */
  stack(name: string) {
    return JSON.parse(this.read(`cdktf.out/stacks/${name}/cdk.tf.json`));
  }

  async install(packageJson: object) {
    this.write('package.json', { private: true, ...packageJson });
    await this.run('npm', 'install', '--no-audit', '--no-fund', '--prefer-offline');
  }

  copyExamples() {
    const filter = (file: string) => !/\.test\.ts$|__snapshots__/.test(file);
    fs.cpSync(path.join(ROOT, 'examples'), path.join(this.folder, 'examples'), { recursive: true, filter });
  }

  /** Compiles these files in place, with the project's own TypeScript. */
  async compile(include: string[], options: object = {}) {
    const compilerOptions = { strict: true, target: 'es2022', module: 'node16', types: ['node'], ...options };
    this.write('tsconfig.json', { compilerOptions, include });
    await this.run('node', 'node_modules/typescript/bin/tsc');
  }

  async run(program: string, ...args: string[]) {
    return succeeded(await run(program, args, { cwd: this.folder }));
  }

  /** Packs the library into this folder, and gives the tarball's path. */
  async pack() {
    const { stdout } = await this.run('npm', 'pack', '--silent', ROOT);
    return path.join(this.folder, stdout.trim().split('\n').at(-1));
  }

  remove() {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
