import { Fn, TerraformIterator, TerraformLocal, TerraformVariable } from 'cdktf';
import {
  inspect,
  SafeHelmRelease,
  SafeManifest,
  SafeManifestSet,
  SafeSecret,
  terraformExpression,
} from 'cdktf-safe-k8s';
import { render } from 'cdktf-safe-k8s/testing';
import { REMOTE } from '../../support/charts';
import { configMap, secret } from '../../support/objects';
import { errorsOf, resourcesOf, stackOf } from '../../support/stack';

const variable = (stack, id, sensitive) => new TerraformVariable(stack, id, { type: 'string', sensitive }).stringValue;

beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => undefined));

test.each([
  ['inside another call', (password) => Fn.upper(Fn.nonsensitive(password)), []],
  [
    'in a local',
    (password, stack) => new TerraformLocal(stack, 'l', Fn.nonsensitive(Fn.sha256(password))).asString,
    [],
  ],
  [
    'beside the secret',
    (password) => Fn.join('', [Fn.nonsensitive(password), password]),
    ['sensitive-in-manifest data.a'],
  ],
])('nonsensitive %s', (_, make, errors) => {
  const program = (stack) =>
    new SafeManifest(stack, 'a', { manifest: configMap('a', { a: make(variable(stack, 'p', true), stack) }) });
  expect(errorsOf(program)).toEqual(errors);
});

test("a secret is followed through an iterator's member, and its other members stay free", () => {
  const program = (stack) => {
    const forEach = TerraformIterator.fromMap({ a: { password: variable(stack, 'p', true), user: 'shop' } });
    const data = { password: forEach.getString('password'), user: forEach.getString('user') };
    new SafeManifest(stack, 'a', { forEach, manifest: configMap(forEach.key, data) });
  };
  expect(errorsOf(program)).toEqual(['sensitive-in-manifest data.password']);
});

test('a literal inside a token shows neither in render nor among what is unchecked', () => {
  const stack = stackOf((stack) => {
    const host = variable(stack, 'host', false);
    const data = { a: Fn.base64encode('quince'), b: `db://shop:quince@${host}` };
    new SafeSecret(stack, 'secret', { name: 'a', namespace: 'default', data });
    const props = { repository: `https://shop:quince@${host}/charts`, values: { a: Fn.sensitive('quince') } };
    new SafeHelmRelease(stack, 'release', { ...REMOTE, name: 'a', ...props });
  });
  expect(inspect(stack).unchecked.map(({ path }) => path)).toContain('data.a');
  expect(render(stack) + JSON.stringify(inspect(stack))).not.toContain('quince');
});

test.each([undefined, { name: 'a', objects: 'all' }])(
  "kubectl's copy of an exported Secret is left out, with %j",
  (viaHelm) => {
    const annotations = {
      'kubectl.kubernetes.io/last-applied-configuration': '{"stringData":{"a":"quince"}}',
      kept: 'yes',
    };
    const sources = [secret('a', { metadata: { name: 'a', namespace: 'default', annotations } })];
    const emitted = JSON.stringify(resourcesOf((stack) => new SafeManifestSet(stack, 'set', { sources, viaHelm })));
    expect([emitted.includes('quince'), emitted.includes('kept')]).toEqual([false, true]);
  },
);

test.each(['var.p', 'sensitive(x)', 'random_password.a.result'])(
  'the text %s among the arguments of a function is no secret',
  (text) => {
    const program = (stack) => {
      variable(stack, 'p', true);
      const joined = Fn.join('/', [variable(stack, 'host', false), text]);
      const data = { a: joined, b: new TerraformLocal(stack, 'l', { joined, text: 'var.p' }).asString };
      new SafeManifest(stack, 'a', { manifest: configMap('a', data) });
    };
    expect(errorsOf(program)).toEqual([]);
  },
);

test.each([
  'join(")", [nonsensitive(upper("(")), var.p])',
  'random_password.a[each.key].result',
  'data.aws_secretsmanager_secret_version.a.secret_string',
  'aws_db_instance.a.password',
])('%s is a secret', (hcl) => {
  const program = (stack) => {
    variable(stack, 'p', true);
    new SafeManifest(stack, 'a', { manifest: configMap('a', { a: terraformExpression(hcl) }) });
  };
  expect(errorsOf(program)).toEqual(['sensitive-in-manifest data.a']);
});

test("a file's name among the arguments of a function is no resource", () => {
  const program = (stack) =>
    new SafeHelmRelease(stack, 'a', {
      name: 'a',
      chart: Fn.join('/', [variable(stack, 'charts', false), 'my_app.tgz']),
    });
  expect(errorsOf(program)).toEqual([]);
});
