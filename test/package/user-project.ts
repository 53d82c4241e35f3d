import * as fs from 'node:fs';
import * as path from 'node:path';
import { run, succeeded } from '../../scripts/cluster/run';
import { ROOT } from '../../scripts/cluster/tools';
import { readPage } from '../support/docs';

export const TARBALL = process.env.TEST_TARBALL;
const FOLDER = path.dirname(TARBALL);

const CDKTF_PROJECT = path.join(FOLDER, 'cdktf');
const TOOLS = ['typescript@5', 'tsx', '@types/node@20', 'jest', 'ts-jest', '@types/jest'];

/** A user's project in a temporary folder, which sees the library only as npm installs it. */
export class UserProject {
  constructor(readonly folder = fs.mkdtempSync(path.join(FOLDER, 'project-'))) {}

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

  /** Runs `npm install` with these arguments, on a new package.json. */
  async install(args: string[], packageJson: object = {}) {
    this.write('package.json', { private: true, ...packageJson });
    await this.run('npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...args);
  }

  /** Gives the project what the README's command installs, and TOOLS. All test files share that one install. */
  async installAsInReadme() {
    const shared = new UserProject(CDKTF_PROJECT);
    if (!fs.existsSync(shared.folder)) {
      const [, peers] = /^npm install \S*cdktf-safe-k8s\S* (.*@cdktf\/.*)$/m.exec(readPage('README.md'));
      await shared.install([TARBALL, ...peers.split(' '), ...TOOLS]);
    }
    this.write('package.json', shared.read('package.json'));
    fs.symlinkSync(path.join(shared.folder, 'node_modules'), path.join(this.folder, 'node_modules'));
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
}
