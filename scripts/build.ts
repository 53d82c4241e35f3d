/**
 * Builds dist/. Loading the modules one by one would take longer than a small synth, and so would reading all the code.
 * So what every synth needs goes into one file, and what lib/ loads by need with `require` into others.
 */
import { build, type OnResolveResult, type Plugin, transformSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { redirectPeers } from './redirect-peers';

const ROOT = path.resolve(__dirname, '..');
const [LIB, DIST] = [path.join(ROOT, 'lib'), path.join(ROOT, 'dist')];
// One folder down, as in lib/: the library knows its own stack frames by the folder above it.
const FOLDER = 'bundle';

const inLib = (file: string): string => path.relative(LIB, file).replaceAll(path.sep, '/');
const flatName = (module: string): string => inLib(module).replaceAll('/', '.');

/** The modules that some source loads by need, as absolute paths without an extension. */
function lazyModules(): string[] {
  const files = fs.readdirSync(LIB, { recursive: true, encoding: 'utf8' });
  const sources = files.filter((file) => file.endsWith('.ts') && !file.startsWith(`cli${path.sep}`));
  const modules = sources.flatMap((file) =>
    [...fs.readFileSync(path.join(LIB, file), 'utf8').matchAll(/\brequire\('(\.[^']*)'\)/g)].map(([, target = '']) =>
      path.resolve(LIB, path.dirname(file), target),
    ),
  );
  return [...new Set(modules.filter((module) => !module.endsWith('.json')))];
}

/** The schemas stay files of their own, so that only those in use are read. */
function copyJson(source: string): OnResolveResult {
  fs.cpSync(source, path.join(DIST, inLib(source)));
  return { path: `../${inLib(source)}`, external: true };
}

const splitAtRequires: Plugin = {
  name: 'split-at-requires',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^entry:/ }, (entry) => ({ path: entry.path.slice('entry:'.length), namespace: 'entry' }));
    // As each entry imports the main one, all that the main one needs stays together in one chunk.
    onLoad({ filter: /./, namespace: 'entry' }, ({ path: module }) => ({
      contents: `import './index'; export * from './${module}';`,
      resolveDir: LIB,
    }));
    onResolve({ filter: /^\./ }, ({ kind, path: target, resolveDir }) => {
      if (kind !== 'require-call') return undefined;
      const source = path.resolve(resolveDir, target);
      return source.endsWith('.json') ? copyJson(source) : { path: `./${flatName(source)}.js`, external: true };
    });
  },
};

const SHARED = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  packages: 'external',
  // Plain assignments make objects faster than class fields do.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
} as const;

/** The command has a file of its own, since the library's chunks load cdktf, which a check of plain YAML doesn't need. */
function bundleCommand(): Promise<unknown> {
  const keepJson: Plugin = {
    name: 'keep-json',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^\..*\.json$/ }, (json) => copyJson(path.resolve(json.resolveDir, json.path))),
  };
  return build({
    ...SHARED,
    entryPoints: [path.join(LIB, 'cli/main.ts')],
    outfile: path.join(DIST, FOLDER, 'cli.js'),
    banner: { js: "#!/usr/bin/env node\n'use strict';" },
    // It starts sooner, and it never shows a stack trace.
    minify: true,
    plugins: [keepJson],
  });
}

async function bundleLibrary(): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...SHARED,
    entryPoints: [
      ...['index', 'testing'].map((name) => ({ in: `entry:${name}`, out: name })),
      ...lazyModules().map((module) => ({ in: `entry:${inLib(module)}`, out: `${FOLDER}/${flatName(module)}` })),
    ],
    outdir: DIST,
    chunkNames: `${FOLDER}/[hash]`,
    // esbuild splits only ES modules, so each file is turned into CommonJS below.
    format: 'esm',
    splitting: true,
    write: false,
    metafile: true,
    plugins: [splitAtRequires],
  });
  for (const { path: file, text } of outputFiles) {
    const { code } = transformSync(text, { format: 'cjs', platform: 'node', target: 'node20' });
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `'use strict';\n${code}`);
  }
  const [main = ''] = Object.entries(metafile.outputs).find(([, { inputs }]) => 'lib/index.ts' in inputs) ?? [];
  await loadWithCodeCache(path.join(ROOT, main));
}

/** Moves a chunk to main.js, and puts in its place what loads that. */
function loadWithCodeCache(chunk: string): Promise<unknown> {
  fs.renameSync(chunk, path.join(DIST, FOLDER, 'main.js'));
  const contents = `
    const { runWithCodeCache } = require('./core/code-cache');
    if (!runWithCodeCache(require('node:path').join(__dirname, 'main.js'), module, require)) module.exports = require('./main.js');`;
  return build({ ...SHARED, stdin: { contents, resolveDir: LIB }, external: ['./main.js'], outfile: chunk });
}

// .ci/run builds once, though several of its steps would.
if (process.env.KEEP_DIST === '1' && fs.existsSync(DIST)) process.exit();

fs.rmSync(DIST, { recursive: true, force: true });
if (!process.argv.includes('--no-types')) {
  const tsc = [require.resolve('typescript/bin/tsc'), '--project', 'tsconfig.build.json'];
  execFileSync(process.execPath, tsc, { cwd: ROOT, stdio: 'inherit' });
}
Promise.all([bundleLibrary(), bundleCommand()])
  .then(() => redirectPeers(LIB, DIST))
  .catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  });
