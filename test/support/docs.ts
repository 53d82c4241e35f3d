import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from '../../scripts/cluster/tools';

const inDocs = fs.readdirSync(path.join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...inDocs.filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`),
];

export const readPage = (page: string) => fs.readFileSync(path.join(ROOT, page), 'utf8');

/** The code blocks of one language on a page. */
export const blocksOf = (page: string, language: string) =>
  [...readPage(page).matchAll(/^```(\w+)\n([^]*?)^```$/gm)].flatMap(([, given, code]) =>
    given === language ? code : [],
  );
