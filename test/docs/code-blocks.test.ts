import * as fs from 'node:fs';
import * as path from 'node:path';
import { run } from '../../scripts/cluster/run';
import { ROOT } from '../../scripts/cluster/tools';
import { compile } from '../support/compiler';
import { blocksOf, PAGES, readPage } from '../support/docs';
import { folderWith } from '../support/stack';

const [MAIN] = blocksOf('README.md', 'ts');

describe('the code in the docs', () => {
  const blocks = PAGES.flatMap((page) =>
    blocksOf(page, 'ts').map((code, n) => [`${path.basename(page)}-${n + 1}`, code]),
  );
  // A block may take these two as given.
  const given =
    "import type * as given from 'cdktf'; declare global { const app: given.App, stack: given.TerraformStack }";
  const files = blocks.map(([name, code]) => [name, code.replace("'./main'", "'./README.md-1.virtual'")]);
  const { errors } = compile({ given, ...Object.fromEntries(files) }, { types: ['node', 'jest'] });

  test.each(blocks)('%s compiles', (name) => expect(errors(name)).toEqual([]));
});

test("the README's stack synthesizes, and its refusal is the real one", async () => {
  const synth = (code: string) => {
    const cwd = folderWith({ 'main.ts': code });
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'), 'junction');
    const library = JSON.stringify(path.join(ROOT, 'lib/index.ts'));
    fs.writeFileSync(path.join(cwd, 'main.ts'), code.replace("'cdktf-safe-k8s'", library));
    return run(process.execPath, ['--import=tsx', 'main.ts'], { cwd });
  };
  expect(await synth(MAIN)).toMatchObject({ code: 0, output: '' });
  const refused = await synth(MAIN.replace("'0755'", "'0420'").replace('0.5', "'500mi'"));
  expect(refused).toMatchObject({ code: 1, output: expect.stringContaining(blocksOf('README.md', 'text')[0]) });
});

test.each(PAGES)('each link of %s leads to a file and a heading', (page) => {
  const anchorsOf = (target: string) =>
    [...readPage(target).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...readPage(page).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file === '' ? page : path.join(path.dirname(page), file);
    return !fs.existsSync(path.join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the pages in the package link only to files in the package', () => {
  const isShipped = (file: string) =>
    /^((README|CHANGELOG|API)\.md|LICENSE|docs\/(reference\/)?[\w-]+\.md)$/.test(file);
  const targets = PAGES.filter(isShipped).flatMap((page) =>
    [...readPage(page).matchAll(/\]\(([^):#]+)[#)]/g)].map(([, file]) => path.posix.join(path.dirname(page), file)),
  );
  expect(targets.filter((file) => !isShipped(file))).toEqual([]);
});

test('each prop in API.md has a description', () => {
  const tables = readPage('API.md').match(/^\| Property \|.*\n(\|.*\n)+/gm);
  expect(tables.filter((table) => !/^.* Description \|\n/.test(table) || / \| - \|\n/.test(table))).toEqual([]);
});
