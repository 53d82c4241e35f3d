import { once } from 'node:events';
import * as fs from 'node:fs';
import * as http from 'node:http';
import type { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { text } from 'node:stream/consumers';
import { REPORT_VARIABLE } from '../../lib/project/folder';
import type { ControlPlane } from '../../scripts/cluster/control-plane';
import type { RunOptions } from '../../scripts/cluster/run';
import { tool } from '../../scripts/cluster/tools';
import { offlineTerraformEnv, type Program, type Workspace } from '../../scripts/cluster/workspace';
import { withVariable } from './changes';
import { cli } from './command-line';
import { folderWith } from './stack';

/** Puts programs on a PATH that note their arguments, and gives the commands a temporary folder of their own. */
export function watchedTools(plane: ControlPlane) {
  const [temporary, shims] = [folderWith(), folderWith({ arguments: '' })];
  for (const name of ['terraform', 'tofu', 'helm', 'kubectl']) {
    const script = `#!/bin/sh\necho ${name} "$@" >> '${shims}/arguments'\nexec '${tool(name)}' "$@"\n`;
    fs.writeFileSync(path.join(shims, name), script, { mode: 0o755 });
  }
  const PATH = [shims, process.env.PATH].join(path.delimiter);
  return {
    env: { ...plane.env, ...offlineTerraformEnv(folderWith()), PATH, SAFE_K8S_HELM: '', TMPDIR: temporary },
    arguments: () => fs.readFileSync(path.join(shims, 'arguments'), 'utf8'),
    leftBehind: () =>
      fs
        .readdirSync(temporary)
        .filter((name) => name.startsWith('cdktf-safe-k8s'))
        .map((name) => path.join(temporary, name)),
  };
}

/** Runs a command on a workspace. Its app only passes the command's request to this process, which has the program. */
export async function commandOn(workspace: Workspace, program: Program, args: string[], options: RunOptions) {
  const server = http.createServer((request, response) => {
    void text(request)
      .then((asked) => withVariable(REPORT_VARIABLE, asked, () => workspace.synth(program)))
      .then(
        () => response.end(),
        (error: unknown) => response.end(String(error)),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const script = `require('http').request('${url}', { method: 'POST', agent: false }, (answer) => answer.pipe(process.stderr)).end(process.env.${REPORT_VARIABLE})`;
  const config = { app: `"${process.execPath}" --eval "${script}"`, output: 'out' };
  fs.writeFileSync(path.join(workspace.directory, 'cdktf.json'), JSON.stringify(config));
  return cli(args, { ...options, cwd: workspace.directory }).finally(() => server.close());
}
