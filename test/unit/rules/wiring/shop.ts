import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { check } from '../../../../lib/check';
import { DEFAULT_TARGET } from '../../../../lib/providers/versions';
import { isWiringRule } from '../../../../scripts/conformance/library';
import { edited } from '../../../support/fixtures';

const documents = parseAllDocuments(fs.readFileSync(path.join(__dirname, 'shop.yaml'), 'utf8'));
export const SHOP = Object.fromEntries(documents.map((each) => each.toJS()).map(({ id, ...object }) => [id, object]));

export const POD = 'web.spec.template.spec';
export const MAIN = `${POD}.containers.0`;

/** The shop with values replaced, or removed by undefined. Each path starts with the id of an object. */
export const shopWith = (edits) => Object.entries(edits).reduce((shop, [at, value]) => edited(shop, at, value), SHOP);

export function wiringFindings(shop) {
  const settings = { target: DEFAULT_TARGET, crds: [], acknowledgements: [], rules: [] };
  const inputs = Object.entries(shop).map(([owner, object]) => ({
    origin: { owner, settings },
    objects: [{ object, delivery: 'manifest', defaultNamespace: 'shop' }],
  }));
  return check(inputs).findings.filter(({ rule }) => isWiringRule(rule));
}
