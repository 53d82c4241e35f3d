/**
 * Loads cdktf or its fork cdktn, whichever the project has, and the provider bindings that go with it.
 * The source imports cdktf as usual: scripts/redirect-peers.ts sends each such import in dist/ here.
 */
import * as fs from 'node:fs';
import * as path from 'node:path';

function isInstalled(name: string): boolean {
  try {
    require.resolve(name);
    return true;
  } catch {
    return false;
  }
}

/** The frameworks that the nearest package.json to name any asks for. */
function namedByProject(folder: string): string[] {
  const file = path.join(folder, 'package.json');
  const { dependencies, devDependencies } = fs.existsSync(file) ? require(file) : ({} as Record<string, object>);
  const named = ['cdktf', 'cdktn'].filter((name) => name in { ...dependencies, ...devDependencies });
  return named.length > 0 || path.dirname(folder) === folder ? named : namedByProject(path.dirname(folder));
}

function chooseFramework(): string {
  const installed = ['cdktf', 'cdktn'].filter(isInstalled);
  const [name] = installed.length > 1 ? [...namedByProject(process.cwd()), 'cdktf'] : installed;
  if (name !== undefined) return name;
  throw new Error('cdktf-safe-k8s needs cdktn or cdktf beside it. Run "npm install cdktn" or "npm install cdktf".');
}

const framework = chooseFramework();

/** Takes the name of a module of cdktf, or of its prebuilt bindings. */
export function load(name: string): unknown {
  if (name.startsWith('cdktf')) return require(name.replace('cdktf', framework));
  // The package has a copy of the few classes that it extends, so a project needs no prebuilt bindings.
  return require(framework === 'cdktf' && isInstalled(name) ? name : name.replace('@cdktf', './copies'));
}
