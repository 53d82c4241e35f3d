import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';

export const ROOT = path.resolve(__dirname, '../..');

/** The patch release that stands for each bundled minor version. */
export const KUBERNETES_RELEASES = ['1.29.4', '1.30.3', '1.31.4', '1.32.3', '1.33.4', '1.34.3'] as const;
export const NEWEST_RELEASE = '1.34.3';

const PACKAGES = [
  'terraform=1.15.5',
  'opentofu=1.11.5',
  'terraform-provider-kubernetes=2.38.0',
  'terraform-provider-helm=3.1.1',
  `kubernetes-server=${NEWEST_RELEASE}`,
  'kubernetes-client=1.34',
  'kubernetes-helm=3.19.0',
  'etcd=3.4.16',
];

/** Installs packages from conda-forge into a folder of .tools, unless it holds just these already. */
export function installPackages(folder: string, packages: readonly string[]): string {
  const prefix = path.join(ROOT, '.tools', folder);
  const stamp = path.join(prefix, 'pinned.txt');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === packages.join('\n')) return prefix;

  fs.rmSync(prefix, { recursive: true, force: true });
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  const result = spawnSync('micromamba', [...args, ...packages], { stdio: 'inherit' });
  if (result.error) {
    throw new Error(
      `This needs micromamba on the PATH, to install ${packages.join(' ')} from conda-forge. ` +
        'Install it with your package manager (brew install micromamba, or conda install micromamba) and run again.',
    );
  }
  if (result.status !== 0) throw new Error(`micromamba could not install ${packages.join(' ')}`);
  fs.writeFileSync(stamp, packages.join('\n'));
  return prefix;
}

/** The folder with the pinned programs, installed if need be. */
export function toolsPrefix(): string {
  return installPackages('main', PACKAGES);
}

/** The path of a pinned program. With `release`, that release's build of a Kubernetes program. */
export function tool(name: string, release: string = NEWEST_RELEASE): string {
  const prefix =
    release === NEWEST_RELEASE
      ? toolsPrefix()
      : installPackages(`kubernetes-${release}`, [`kubernetes-server=${release}`, `kubernetes-client=${release}`]);
  return path.join(prefix, 'bin', name);
}

/** The helm of the tests that only render. jest.config.js may have found one on the PATH. */
export const renderingHelm = (): string => process.env.TEST_HELM ?? tool('helm');

/** The path of a Helm 4, which users may render with. The provider has a Helm 3 inside. */
export const helm4 = (): string => path.join(installPackages('helm-4', ['kubernetes-helm=4.2.0']), 'bin', 'helm');

/** conda-forge has no amtool, so these come from Debian 12, in whichever revision it now has. */
const MONITORING_PACKAGES = ['prometheus=2.42.0*', 'prometheus-alertmanager=0.25.0*'];

/** Unpacks Debian's packages into a folder of .tools. With package lists of its own, this needs no root. */
function unpackDebianPackages(folder: string, packages: readonly string[]): string {
  const prefix = path.join(ROOT, '.tools', folder);
  const stamp = path.join(prefix, 'pinned.txt');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === packages.join('\n')) return prefix;

  fs.rmSync(prefix, { recursive: true, force: true });
  const cwd = path.join(prefix, 'apt');
  fs.mkdirSync(path.join(cwd, 'partial'), { recursive: true });
  const options = ['--quiet=2', '--option', `Dir::State::lists=${cwd}`, '--option', `Dir::Cache=${cwd}`];
  execFileSync('apt-get', [...options, 'update'], { cwd, stdio: 'inherit' });
  execFileSync('apt-get', [...options, 'download', ...packages], { cwd, stdio: 'inherit' });
  for (const file of fs.readdirSync(cwd).filter((name) => name.endsWith('.deb'))) {
    execFileSync('dpkg', ['--extract', file, prefix], { cwd });
  }
  fs.rmSync(cwd, { recursive: true });
  fs.writeFileSync(stamp, packages.join('\n'));
  return prefix;
}

/** The path of promtool or amtool, installed if need be. */
export function monitoringTool(name: 'promtool' | 'amtool'): string {
  return path.join(unpackDebianPackages('monitoring', MONITORING_PACKAGES), 'usr', 'bin', name);
}

/** The path of the oldest Terraform that the library supports. */
export function oldestTerraform(): string {
  return path.join(installPackages('terraform-1.5', ['terraform=1.5.7']), 'bin', 'terraform');
}
