import * as path from 'node:path';
import { App } from 'cdktf';
import { addPlatform } from './platform';
import { STACKS } from './stacks';

const app = new App();
const stacks = [...Object.entries(STACKS).map(([name, Stack]) => new Stack(app, name)), ...addPlatform(app)];
app.synth();

for (const stack of stacks) console.log(path.join(app.outdir, app.manifest.forStack(stack).synthesizedStackPath));
