import { TerraformCount, TerraformVariable } from 'cdktf';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { gzipSync } from 'node:zlib';
import { SafeHelmRelease } from 'cdktf-safe-k8s';
import { isInRange } from '../../../../lib/helm/chart/version';
import {
  chartArchive,
  chartFolder,
  type ChartParts,
  localRelease,
  release,
  REMOTE,
  summaryOf,
} from '../../../support/charts';
import { findingsOf, folderWith } from '../../../support/stack';

const OCI = 'oci://registry.example/team/charts';
const lone = (chart: string, version?: string) => ({ repository: undefined, chart, version });

test.each([
  [{ name: 'Shop_1' }, 'error invalid-name name'],
  [{ name: 'a'.repeat(54) }, 'error invalid-name name'],
  [{ name: '' }, 'error required-field name'],
  [{ name: '1.shop' }, 'warning invalid-name name'],
  [{ namespace: 'a.b' }, 'error invalid-name namespace'],
  [{ namespace: '' }, 'error invalid-name namespace'],
  ...[undefined, '', '1.0', '1.x', '1.0.0 ', '>=1.0.0'].map((version) => [{ version }, 'error chart-version version']),
  [lone(`${OCI}/shop`), 'error chart-version version'],
  [lone(`${OCI}/shop:1.0.0`, '2.0.0'), 'error conflicting-fields version'],
  [lone('./no-such-chart'), 'error chart-source chart'],
  [lone('shop', '1.0.0'), 'error chart-source chart'],
  [lone('stable/shop', '1.0.0'), 'warning chart-source chart'],
  [{ repository: OCI, chart: `${OCI}/shop` }, 'error chart-source chart'],
  [{ repository: `${OCI}/shop/` }, 'error chart-source repository'],
  [{ repository: 'oci://registry.example/team/shop' }, 'warning chart-source repository'],
  [{ repository: 'charts.example/stable' }, 'error chart-source repository'],
  [{ repository: 'https://charts.example/index.yaml' }, 'error chart-source repository'],
  [{ repository: './charts' }, 'error chart-source repository'],
  [{ timeout: 1.5 }, 'error wrong-type timeout'],
  [{ timeout: 600_000 }, 'warning out-of-range timeout'],
  [{ timeout: 0 }, 'warning out-of-range timeout'],
  ...['600', '1d', '10 m', '', '1.2.3s'].map((create) => [
    { timeouts: { create } },
    'error invalid-format timeouts.create',
  ]),
  [{ keyring: 'keys.gpg' }, 'error conflicting-fields keyring'],
  [{ description: '' }, 'error out-of-range description'],
  [{ reuseValues: true, resetValues: true }, 'error conflicting-fields reuseValues'],
  [{ resetValues: false }, 'warning stale-values resetValues'],
  [{ atomic: true, wait: false }, 'warning conflicting-fields wait'],
  [{ waitForJobs: true, wait: false }, 'warning conflicting-fields wait'],
  [{ repositoryUsername: 'ci' }, 'warning conflicting-fields repositoryUsername'],
])('%j gives %s', (props, finding) => {
  expect(summaryOf(release(props))).toEqual([finding]);
});

test.each([
  { name: 'a'.repeat(53), timeout: 600, timeouts: { create: '1h30m', delete: '1.5s', read: '0' } },
  { repository: `${OCI}/`, version: '1.0.0+build.1' },
  { repository: 'oci://registry.example/shop' },
  { repository: 'oci://registry.example', chart: 'team/shop' },
  lone(`${OCI}/shop`, '1.0.0'),
  lone('oci://registry.example:5000/shop:1.0.0'),
  lone(`${OCI}/shop@sha256:${'0'.repeat(64)}`),
  lone('https://charts.example/shop-1.0.0.tgz'),
  { keyring: 'keys.gpg', verify: true },
])('%j is fine', (props) => {
  expect(summaryOf(release(props))).toEqual([]);
});

test.each(['name', 'namespace', 'chart', 'repository', 'version', 'description', 'verify', 'timeout'])(
  '%s may be a variable',
  (prop) => {
    const input = (stack) => {
      const variable = new TerraformVariable(stack, 'given', {});
      const token = { verify: variable.booleanValue, timeout: variable.numberValue }[prop] ?? variable.stringValue;
      release({ keyring: 'keys.gpg', verify: true, [prop]: token })(stack);
    };
    expect(summaryOf(input)).toEqual([]);
  },
);

test('a release that may not exist clashes with none', () => {
  const input = (stack) => {
    release({})(stack);
    const count = TerraformCount.of(new TerraformVariable(stack, 'count', {}).numberValue);
    new SafeHelmRelease(stack, 'second', { name: 'shop', count, ...REMOTE });
  };
  expect(summaryOf(input)).toEqual([]);
});

describe('a local chart', () => {
  const needsDb = { meta: { dependencies: [{ name: 'db', version: '1.0.0' }] } };

  test.each<[ChartParts, object, string[]]>([
    [{}, { version: 'v1.0.0' }, []],
    [{}, { version: '1.0.1' }, ['error chart-version version']],
    [{}, { verify: true }, ['error conflicting-fields verify']],
    [needsDb, {}, ['error invalid-chart chart']],
    [needsDb, { dependencyUpdate: true }, []],
    [{ meta: { version: 'latest' } }, {}, ['error invalid-chart chart']],
    [{ defaults: '- a' }, {}, ['error invalid-chart chart']],
    [{ files: { '.helmignore': '**/x' } }, {}, ['error invalid-chart chart']],
    [{ files: { 'charts/README.md': '' } }, {}, ['error invalid-chart chart']],
    [{ files: { 'charts/.gitkeep': '', 'charts/db.tgz.prov': '' } }, {}, []],
  ])('%j with %j', (parts, props, findings) => {
    expect(summaryOf(localRelease(parts, props))).toEqual(findings);
  });

  test('a fault in its values.yaml has its line', () => {
    expect(findingsOf(localRelease({ defaults: 'a: 1\nb:\n\t- 1\n' }, {}))).toMatchObject([
      { rule: 'invalid-chart', source: { file: expect.stringMatching(/values\.yaml$/), line: 3 } },
    ]);
  });
});

describe('a copy', () => {
  const withCopy = (chartCopy: string, props = {}) => summaryOf(release({ chartCopy, ...props }));
  const fileWith = (content: string | Buffer) => path.join(folderWith({ 'shop.tgz': content }), 'shop.tgz');
  const INVALID = ['error invalid-chart chartCopy'];

  test('may be an archive, and is held to the name and tag in an OCI URL', () => {
    expect(withCopy(chartArchive({ defaults: { limits: {} } }), { values: { limts: {} } })).toEqual([
      'error misspelt-value limts',
    ]);
    expect(withCopy(chartArchive({}), lone(`${OCI}/shop:1.0.0`))).toEqual([]);
    expect(withCopy(chartArchive({}), lone(`${OCI}/shop:1.0.1`))).toEqual(['error wrong-chart-copy chartCopy']);
    expect(withCopy(chartArchive({}, 'other'))).toEqual(['error wrong-chart-copy chartCopy']);
  });

  test('is read again after an edit', () => {
    const folder = chartFolder({ defaults: { a: 1 } });
    expect(withCopy(folder, { values: { port: 1 } })).toEqual(['warning unknown-value port']);
    fs.writeFileSync(path.join(folder, 'values.yaml'), 'port: 80');
    expect(withCopy(folder, { values: { port: 1 } })).toEqual([]);
  });

  test.each([
    ['missing', () => path.join(folderWith(), 'none')],
    ['a folder with no chart', () => folderWith({ 'values.yaml': '' })],
    ['no archive', () => fileWith('text')],
    ['zipped text', () => fileWith(gzipSync('text '.repeat(500)))],
    ['zipped twice', () => fileWith(gzipSync(fs.readFileSync(chartArchive({}))))],
    ['cut short', () => fileWith(fs.readFileSync(chartArchive({})).subarray(0, 100))],
    ['too large once unpacked', () => fileWith(Buffer.concat(Array(200).fill(gzipSync(Buffer.alloc(1 << 20)))))],
    ['holding a file that Helm finds too large', () => chartFolder({ files: { big: Buffer.alloc((5 << 20) + 1) } })],
  ])('is refused where it is %s', (_, make) => {
    expect(withCopy(make())).toEqual(INVALID);
  });

  test('is refused where a link in it leads in a circle', () => {
    const folder = chartFolder({});
    fs.symlinkSync('.', path.join(folder, 'again'));
    expect(withCopy(folder)).toEqual(INVALID);
  });
});

test.each([
  [
    '1.2.3',
    [
      '1.2.3',
      'v1.2.3',
      '1.2',
      '1.x.x',
      '*',
      '^1.0.0',
      '~1.2.0',
      '~1',
      '>= 1.0, <2',
      '1.0 - 1.2.3',
      '2.x || 1.x',
      '>=1.2.3-0',
    ],
    ['', '1.2.4', '^2', '~1.1', '>1.2', '<1.2.3', '!=1.2.3'],
  ],
  ['0.3.1', ['^0.3', '0.*'], ['^0.2.0']],
  ['2.0.0-rc.2', ['2.0.0-rc.2', '>=1.0.0-0'], ['*', '2.0.0-rc.1']],
])('the ranges that hold %s', (version, holding, others) => {
  expect([...holding, ...others].filter((range) => isInRange(version, range))).toEqual(holding);
});
