import { TerraformVariable } from 'cdktf';
import fc from 'fast-check';
import { fieldChanges, objectChange } from '../../../lib/cli/diff/changes';
import { findChartSecrets } from '../../../lib/cli/diff/chart-secrets';
import { changedFields, merged } from '../../../lib/cli/diff/fields';
import { DIFF_FORMATS } from '../../../lib/cli/diff/formats';
import { plannedObjects } from '../../../lib/cli/diff/objects';
import { withoutRandomValues } from '../../../lib/cli/diff/random-values';
import { AFTER_APPLY } from '../../../lib/cli/diff/plan';
import { mergedValues, withKnownValues } from '../../../lib/cli/diff/release-values';
import { explainError } from '../../../lib/cli/diff/run-plan';
import { Secrets } from '../../../lib/cli/diff/secrets';
import { fingerprint } from '../../../lib/core/value';
import { chartFolder, release } from '../../support/charts';
import { cli } from '../../support/command-line';
import { folderWith, outputOf } from '../../support/stack';
import { container, template, workload } from '../../support/workloads';

const NOTHING = {
  objects: [],
  releases: [],
  resources: [],
  drift: [],
  unchecked: [],
  refusals: [],
  stops: [],
  errors: [],
};
const deployment = (main = {}, spec = {}) =>
  workload('Deployment', { template: template({ containers: [container(main)] }), ...spec });
const configMap = (data, name = 'app') => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const env = (...names) => ({ env: names.map((name) => ({ name, value: 'on' })) });

/** As the provider plans a manifest. `live` is what the refresh found. */
function manifest(
  last,
  wanted,
  { live = last, actions = [last ? (wanted ? 'update' : 'delete') : 'create'], ...rest }: Record<string, unknown> = {},
) {
  const change = {
    actions,
    before: last ? { manifest: last, object: live } : null,
    after: wanted ? { manifest: wanted, object: wanted, computed_fields: rest.computed } : null,
    ...rest,
  };
  return {
    address: 'kubernetes_manifest.it',
    mode: 'managed',
    type: 'kubernetes_manifest',
    name: 'it',
    change,
  } as never;
}

function report(resources, format = 'text', plan = {}) {
  const secrets = new Secrets({ ...plan, resource_changes: resources });
  const objects = resources.flatMap(plannedObjects).flatMap((each) => objectChange(each, secrets) ?? []);
  return DIFF_FORMATS[format]([{ ...NOTHING, stack: 'main', objects }]);
}

/** The lines below the object's name. */
const fieldsOf = (resource) =>
  report([resource])
    .split('\n')
    .filter((line) => line.startsWith('    '))
    .map((line) => line.trim().replace('spec.template.spec.containers[main].', ''));

test('an image bump is one field, and says that pods restart', () => {
  expect(report([manifest(deployment({ image: 'web:1' }), deployment({ image: 'web:2' }))]).split('\n')).toEqual([
    'Changes in main:',
    '~ update Deployment shop (pods restart)',
    '    ~ spec.template.spec.containers[main].image: web:1 → web:2',
    '',
    '1 to update. The pods of 1 workload restart.',
  ]);
});

test.each([
  ['replicas', deployment({}, { replicas: 2 })],
  ['a paused Deployment', deployment({ image: 'web:2' }, { paused: true })],
  ['OnDelete', deployment({ image: 'web:2' }, { updateStrategy: { type: 'OnDelete' } })],
])('pods keep running for %s', (_, after) => {
  expect(report([manifest(deployment(), after)])).toContain('(pods keep running)');
});

test.each([
  ['an item that is inserted', env('B'), env('A', 'B'), ['+ env[A]: {name: A, value: on}']],
  ['items that change places', env('A', 'B'), env('B', 'A'), ['~ env: [A, B] → [B, A]']],
  [
    'a list without names',
    { args: ['a', 'b', 'c'] },
    { args: ['x', 'a', 'b', 'd'] },
    ['+ args[0]: x', '~ args[3]: c → d'],
  ],
  ['a field that goes', { workingDir: '/a' }, {}, ['- workingDir: /a']],
  ['a change of type', { x: '1' }, { x: 1 }, ['~ x: "1" → 1']],
  ['an empty struct', {}, { securityContext: {} }, ['+ securityContext: {}']],
  ['an empty list', {}, { args: [] }, []],
])('%s', (_, before, after, lines) => {
  expect(fieldsOf(manifest(deployment(before), deployment(after)))).toEqual(lines);
});

test('what is added and too long for a line shows its parts', () => {
  const command = ['sh', '-c', 'x'.repeat(90)];
  expect(fieldsOf(manifest(deployment(), deployment({ lifecycle: { preStop: { exec: { command } }, a: 1 } })))).toEqual(
    [
      ...['+ lifecycle:', '+ preStop:', '+ exec:', '+ command:', '+ [0]: sh', '+ [1]: -c', `+ [2]: ${command[2]}`],
      '+ a: 1',
    ],
  );
});

test('of a file, it shows the lines that change', () => {
  const file = (middle) => configMap({ 'app.conf': `a\nb\nc\n${middle}\nd\ne\n` });
  expect(fieldsOf(manifest(file('old'), file('new')))).toEqual(['~ data[app.conf]:', 'c', '- old', '+ new', 'd']);
});

test('an edit by hand that the apply undoes shows, and what the apply leaves does not', () => {
  const live = deployment(
    { image: 'hotfix', ...env('A', 'BY_HAND'), livenessProbe: { exec: { command: null } } },
    { replicas: 5 },
  );
  const wanted = deployment({ image: 'web:1', ...env('A') });
  expect(fieldsOf(manifest(wanted, wanted, { live }))).toEqual(['~ image: hotfix → web:1']);
  expect(fieldsOf(manifest(wanted, wanted, { live, computed: ['spec.template'] }))).toEqual([]);
});

test('a manifest is sent and shown as the provider converts it', () => {
  const service = (port) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'web' },
    spec: { ports: [{ port: 80, ...port }] },
  });
  const resource = manifest(
    service({ targetPort: 80, nodePort: '0e80' }),
    service({ targetPort: '81', nodePort: '0e80' }),
    {
      live: service({ targetPort: '80', nodePort: 30080 }),
    },
  );
  expect(fieldsOf(resource)).toEqual(['~ spec.ports[80].targetPort: 80 → 81']);
  expect(plannedObjects(resource)?.[0]?.request?.object).toEqual(service({ targetPort: 81 }));
});

test('a value that is known only after the apply says so', () => {
  const after_unknown = { manifest: { data: { id: true } }, object: { data: true } };
  expect(fieldsOf(manifest(configMap({ id: 'a' }), configMap({}), { after_unknown }))).toEqual([
    '~ data.id: a → <known after apply>',
  ]);
});

test('deletions and replacements come first, and a new name is a deletion', () => {
  const resources = [
    manifest(configMap({ a: '1' }, 'edited'), configMap({ a: '2' }, 'edited')),
    manifest(undefined, configMap({}, 'new')),
    manifest(configMap({}, 'again'), configMap({}, 'again'), { actions: ['delete', 'create'] }),
    manifest(configMap({}, 'first'), configMap({}, 'second'), { actions: ['delete', 'create'] }),
  ];
  expect(report(resources).match(/\w+ ConfigMap \w+/g)).toEqual([
    'delete ConfigMap first',
    'replace ConfigMap again',
    'create ConfigMap new',
    'create ConfigMap second',
    'update ConfigMap edited',
  ]);
});

describe('secrets', () => {
  const SECRET = 'Marked s3cret,"/value';
  const plan = {
    variables: { pw: { value: SECRET } },
    configuration: { root_module: { variables: { pw: { sensitive: true } } } },
  };
  const base64 = (text) => Buffer.from(text).toString('base64');

  test.each([
    SECRET,
    SECRET.toUpperCase(),
    JSON.stringify({ a: SECRET }),
    `https://a.example/?q=${encodeURIComponent(SECRET)}`,
    `password=${SECRET}\nport=1\n`,
    base64(`user:${SECRET}`),
  ])('a sensitive variable is hidden in %j', (text) => {
    const fields = fieldChanges(configMap({ a: 'before' }), configMap({ a: text }), new Secrets(plan));
    expect(fields).toEqual([{ path: 'data.a', before: '<secret>', after: '<secret>' }]);
  });

  test.each(Object.keys(DIFF_FORMATS))('a Secret shows its keys, and nothing a password, as %s', (format) => {
    const typed = (data) => ({ metadata: [{ name: 'login', namespace: 'shop' }], data });
    const change = {
      actions: ['update'],
      before: typed({ same: 'x', edited: 'marked-1', old: 'marked' }),
      after: typed({ same: 'x', edited: 'marked-2', new: 'marked' }),
    };
    const withPassword = (value) =>
      deployment({ env: [{ name: 'DB_PASSWORD', value }], args: [`postgres://a:${value}@db/x`] });
    const text = report(
      [
        { address: 'a', mode: 'managed', type: 'kubernetes_secret_v1', change },
        manifest(withPassword('marked-3'), withPassword('marked-4')),
        manifest(
          configMap({ conf: 'port=1\npassword=marked-5\n' }),
          configMap({ conf: 'port=2\npassword=marked-6\n', [SECRET]: 'a' }),
        ),
        manifest(configMap({ a: 'b' }), configMap({ a: 'marked-7' }), {
          after_sensitive: { manifest: { data: { a: true } } },
        }),
      ],
      format,
      plan,
    );
    expect(text.match(/data\.(same|edited|old|new)/g)).toEqual(['data.edited', 'data.old', 'data.new']);
    expect(text).toContain('port=2');
    expect(text).not.toMatch(/marked|bWFya2Vk/i);
  });

  test("the plain items of a list with a secret, and the name of viaHelm's Secret, are not hidden", () => {
    const documents = [
      { args: ['--verbose', '(sensitive value)'] },
      { args: ['--verbose', 'hunter2'] },
      { objects: { a: { kind: 'Secret', metadata: { name: 'orders' }, data: { token: base64('hunter3') } } } },
    ];
    const change = {
      after: { values: documents.map((each) => JSON.stringify(each)) },
      after_sensitive: { values: [false, true, true] },
    };
    const secrets = new Secrets({ resource_changes: [{ type: 'helm_release', change }] } as never);
    expect(secrets.hide(['--verbose', 'orders', 'a hunter2', 'hunter3'])).toEqual([
      '--verbose',
      'orders',
      '<secret>',
      '<secret>',
    ]);
  });
});

describe('in the objects of a release', () => {
  const attributes = {
    name: 'shop',
    values: [JSON.stringify({ logLevel: 'verbose', memory: 512, large: 50_000_000 })],
    set_sensitive: [{ name: 'phrase', value: 'verbose shop level' }],
  };
  const chart = chartFolder({ template: '{{ .Values.memory }}Mi', charts: { db: { template: 'image: postgres' } } });
  function shown(data) {
    const change = { before: attributes, after: attributes };
    const secrets = new Secrets({ resource_changes: [{ type: 'helm_release', change }] } as never);
    findChartSecrets({ attributes: [attributes], records: [], chart, rendered: [configMap(data, 'shop')] }, secrets);
    return fieldChanges(configMap(data), configMap({}), secrets).map(({ path, before }) => `${path}: ${before}`);
  }

  test.each(['LOG_LEVEL=verbose', '512Mi', '5e+07', 'postgres:17.2', 'shop-db'])(
    '%j is made of plain words',
    (level) => {
      expect(shown({ level })).toEqual([`data.level: ${level}`]);
    },
  );

  test.each(['OZSXEYTPONSSA43I', 'shop=k3Jd9', 'verbose-shop-level', 'verbose shop', 80417253])(
    '%j is not',
    (level) => {
      expect(shown({ level })).toEqual(['data.level: <secret>']);
    },
  );

  test('nor is a key that no one wrote', () => {
    expect(shown({ 'shop-OZSXEYTP': 'verbose' })).toEqual(['data.<secret>: verbose']);
  });
});

describe('markdown', () => {
  test("users' text can't leave its code block, or be a command to a runner", () => {
    const text = report(
      [manifest(configMap({ a: 'a\nb' }), configMap({ a: '````\n@all <img>\n::error::\x1b[2J' }))],
      'markdown',
    );
    expect(text.match(/^`+.*/gm)).toEqual(['`````diff', '`````']);
    expect(text.endsWith('`````')).toBe(true);
    expect(text).not.toMatch(/^\s*::/m);
    expect(text).not.toContain('\x1b');
  });

  test('it fits in a comment, with its refusals', () => {
    const objects = Array.from(
      { length: 5000 },
      (_, index) => ({ action: 'create', kind: 'ConfigMap', name: `a-${index}`, fields: [] }) as const,
    );
    const text = DIFF_FORMATS.markdown([{ ...NOTHING, stack: 'main', objects, refusals: [{ message: 'Denied.' }] }]);
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/Denied\.[^]*```\n\nThe rest is too long/);
  });
});

test('a random value gives way to the old one, in a file too', () => {
  const render = (key, port) => ({
    key,
    port,
    file: `port: ${port}\nkey: ${key}\n`,
    env: [{ name: 'KEY', value: key }],
  });
  expect(withoutRandomValues(render('ab', 2), render('ac', 2), render('old', 1))).toEqual(render('old', 2));
});

test('a value that only the apply knows hides no change to the other values of its release', () => {
  const literal = { replicas: 2, script: 'echo "${HOME}" %{a},', list: [{ name: 'a', 'b": c': 'd' }] };
  const output = outputOf((stack) => {
    const token = new TerraformVariable(stack, 'later', {}).stringValue;
    release({ values: { url: `https://${token}/`, ...literal, added: [token, 'x'], 'a"b': token } })(stack);
  });
  const [{ values }] = Object.values<{ values: string[] }>(output.resource.helm_release);
  const before = { values: ['{ url: old, replicas: 1, gone: true, a"b: 1 }'] };
  const known = (configured) => mergedValues(withKnownValues({ values: [AFTER_APPLY] }, before, configured));
  expect(known(values)).toEqual({ url: 'old', ...literal, added: ['<known after apply>', 'x'], 'a"b': 1 });
  expect(known(undefined)).toEqual(mergedValues(before));
});

test('the values of a release are its documents, and then its set entries', () => {
  const set = [
    { name: 'a.list[1]', value: '2' },
    { name: String.raw`b\.c`, value: String.raw`1\,2`, type: 'string' },
  ];
  const attributes = {
    values: ['a: {list: [0, 0], on: 1}', 'a: {off: 2}'],
    set,
    set_sensitive: [{ name: 'd', value: '{x,true}' }],
  };
  expect(mergedValues(attributes)).toEqual({ a: { list: [0, 2], true: 1, false: 2 }, 'b.c': '1,2', d: ['x', true] });
});

test.each([
  ['stops', 'terraform_data.pinned', 'Resource postcondition failed', 'It was applied as v1.'],
  ['stops', 'helm_release.a', 'Resource precondition failed', 'Call allowDeletion().'],
  ['refusals', 'kubernetes_manifest.a', 'Resource postcondition failed', 'Someone has set spec.hostPID.'],
  ['errors', undefined, 'Invalid provider configuration', 'It has no host.'],
])('an error of the plan is among the %s: %s', (list, address, summary, detail) => {
  const message = expect.stringContaining(detail);
  expect(explainError({ severity: 'error', address, summary, detail })).toMatchObject({ list, message });
});

test('a variable with no value gets a cure that the command has', () => {
  const detail =
    'The root module input variable "password" is not set, and has no default value. Use a -var or -var-file command line argument to provide a value for this variable.';
  expect(explainError({ severity: 'error', summary: 'No value for required variable', detail })).toEqual({
    list: 'errors',
    message: expect.stringMatching(/^[^-]*TF_VAR_password[^-]*$/),
  });
});

describe('for any two objects', () => {
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', 1, true),
      tie('map'),
      fc.array(tie('value'), { minLength: 1, maxLength: 3 }),
    ),
    map: fc.dictionary(fc.constantFrom('name', 'x', 'y'), tie('value'), { noNullPrototype: true }),
  })) as Record<string, fc.Arbitrary<never>>;
  const holds = (property) =>
    fc.assert(fc.property(map as fc.Arbitrary<never>, map as fc.Arbitrary<never>, property), { seed: 1, numRuns: 500 });

  test('a field is reported exactly if they differ', () => {
    holds((a, b) => changedFields(a, b).length > 0 === (fingerprint(a) !== fingerprint(b)));
  });

  test('applying one after the other leaves just the second', () => {
    holds((a, b) => fingerprint(merged(a, b, a)) === fingerprint(b));
  });
});

describe('a saved plan as JSON', () => {
  const other = (type, actions) => ({
    address: `${type}.it`,
    mode: 'managed',
    type,
    change: { actions, before: {}, after: {} },
  });
  const plan = JSON.stringify({
    resource_changes: [
      manifest(undefined, configMap({})),
      other('terraform_data', ['delete', 'create']),
      other('aws_s3_bucket', ['delete']),
      other('aws_vpc', ['no-op']),
    ],
  });
  const diffOf = (content) =>
    cli(['diff', '--plan', 'prod.json'], { cwd: folderWith({ 'prod.json': content }), env: { PATH: '' } });

  test('needs no project and no program, and may be saved as UTF-16', async () => {
    const { code, stdout } = await diffOf(Buffer.from(`\ufeff${plan}\r\n`, 'utf16le'));
    expect([code, ...stdout.split('\n')]).toEqual([
      0,
      'Changes in prod:',
      '- delete aws_s3_bucket.it',
      '+ create ConfigMap app',
      '',
      'Not checked in prod:',
      expect.stringMatching(/^! ConfigMap app: No dry run. This needs kubectl/),
      '',
      '1 to delete, 1 to create.',
      '',
    ]);
  });

  test('is refused if it is a state', async () => {
    expect(await diffOf('{"format_version": "1.0", "values": {}}')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is not a plan'),
    });
  });
});
