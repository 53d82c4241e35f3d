import * as fs from 'node:fs';
import * as path from 'node:path';
import { inspect } from 'cdktf-safe-k8s';
import fc from 'fast-check';
import { stackOf } from '../../../support/stack';

const SECRET = 'hunter2';

const FILES = {
  ...Object.fromEntries(
    ['prometheus.yml', 'rules.yml', 'alertmanager.yml'].map((name) => [
      name,
      fs.readFileSync(path.join(__dirname, '../../../fixtures/monitoring', name), 'utf8'),
    ]),
  ),
  'a.json': '{\n  "user": "shop",\n  "ports": [1, 2]\n}\n',
  'a.toml': '[login]\nuser = "shop"\nports = [1, 2]\n',
};

const SPELLINGS = ['%', '%(', '[%]', '*%', '!!% a', '%: %', '"%', '{{ $% | % }}', '%-%', '%,%'];

test.each(Object.entries(FILES))('no finding quotes %s in a Secret', (name, original) => {
  const words = original.split(/(\w+)/);
  let found = 0;
  const property = fc.property(fc.nat(words.length - 1), fc.constantFrom(...SPELLINGS), (at, spelling) => {
    const stringData = { [name]: words.with(at, spelling.replaceAll('%', SECRET)).join('') };
    const result = inspect(stackOf({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'prometheus' }, stringData }));
    found += Number(result.findings.some(({ rule }) => rule !== 'literal-secret'));
    expect(JSON.stringify(result)).not.toContain(SECRET);
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
  expect(found).toBeGreaterThan(20);
});
