import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT } from '../../scripts/cluster/tools';

export const PAGES = ['README.md', ...fs.readdirSync(path.join(ROOT, 'docs')).map((name) => `docs/${name}`)];

export const readPage = (page: string) => fs.readFileSync(path.join(ROOT, page), 'utf8');

/** The code blocks of one language on a page. */
export const blocksOf = (page: string, language: string) =>
  [...readPage(page).matchAll(/^```(\w+)\n([^]*?)^```$/gm)].flatMap(([, given, code]) =>
    given === language ? code : [],
  );
