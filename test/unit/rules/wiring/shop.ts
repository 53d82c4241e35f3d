import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { findingsTogether } from '../../../../scripts/conformance/library';
import { edited } from '../../../support/fixtures';

const documents = parseAllDocuments(fs.readFileSync(path.join(__dirname, 'shop.yaml'), 'utf8'));
export const SHOP = Object.fromEntries(documents.map((each) => each.toJS()).map(({ id, ...object }) => [id, object]));

export const POD = 'web.spec.template.spec';
export const MAIN = `${POD}.containers.0`;

/** The shop with values replaced, or removed by undefined. Each path starts with the id of an object. */
export const shopWith = (edits) => Object.entries(edits).reduce((shop, [at, value]) => edited(shop, at, value), SHOP);

export const wiringFindings = (shop) =>
  findingsTogether(Object.values(shop), { defaultNamespace: 'shop', delivery: 'manifest' });
