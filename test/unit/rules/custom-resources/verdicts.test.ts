import { errorsOf, findingsOf, resourcesOf } from '../../../support/stack';
import { crdOf, crdWithRoot, listOf, object, open, resourceOf, string } from './builders';
import { DEFINITIONS } from '../crds/definitions';
import { WIDGET_CRD, WIDGETS } from './resources';
import { formatSample } from './samples';
import { errorsWith } from './support';
import { Checks, SafeManifest } from 'cdktf-safe-k8s';

test.each(WIDGETS)('a custom resource with $title', ({ input, errors }) => {
  expect(errorsWith([WIDGET_CRD], input)).toEqual(errors);
});

test.each(DEFINITIONS)('a CRD with $title', ({ input, errors }) => expect(errorsOf(input)).toEqual(errors));

test('formats are enforced as the server does', () => {
  const expected = formatSample.refusedPaths.map((path) => `invalid-format ${path}`);
  expect(errorsWith([formatSample.crd], formatSample.resource).sort()).toEqual(expected);
});

describe('what the server would drop is left out, with a warning', () => {
  beforeAll(() => jest.spyOn(console, 'warn').mockImplementation());
  afterAll(() => jest.restoreAllMocks());

  test('in a custom resource', () => {
    const input = (stack) => {
      Checks.of(stack).addCrds(crdOf('Loose', object({ inner: object({ name: string }) }, open)));
      new SafeManifest(stack, 'loose', { manifest: resourceOf('Loose', { inner: { name: 'a', nmae: 'b' } }) });
    };
    expect(findingsOf(input)).toMatchObject([
      { rule: 'dropped-field', path: 'spec.inner.nmae', fix: 'did you mean name?' },
    ]);
    expect(JSON.stringify(resourcesOf(input))).not.toContain('nmae');
  });

  test("in a CRD's schema", () => {
    const crd = crdOf('Loose', listOf(object({ name: { ...string, maxlength: 3 } })));
    expect(findingsOf(crd)).toMatchObject([{ rule: 'dropped-field', fix: 'did you mean maxLength?' }]);
    expect(JSON.stringify(resourcesOf(crd))).not.toContain('maxlength');
  });
});

test("an object that needs what kubernetes_manifest doesn't send is refused", () => {
  const spec = object({ name: { ...string, nullable: true } }, { required: ['name'] });
  const crd = crdWithRoot('Needy', object({ spec, status: string }, { required: ['status'] }));
  expect(errorsWith([crd], resourceOf('Needy', { name: null }, { status: 'up' }))).toEqual([
    'required-field status',
    'required-field spec.name',
  ]);
});

test('a nullable key with nothing below it gets a warning only where the null may mean something', () => {
  const nullable = (schema, rest = {}) => ({ ...schema, nullable: true, ...rest });
  const fields = {
    resources: nullable(object({ cpu: string })),
    hosts: nullable(listOf(string)),
    defaulted: nullable(listOf(string), { default: ['a'] }),
    name: nullable(string),
  };
  const input = (stack) => {
    Checks.of(stack).addCrds(crdOf('Bare', object(fields)));
    const spec = { resources: null, hosts: null, defaulted: null, name: null };
    new SafeManifest(stack, 'bare', { manifest: resourceOf('Bare', spec) });
  };
  expect(findingsOf(input).map(({ rule, path }) => `${rule} ${path}`)).toEqual([
    'null-value spec.defaulted',
    'null-value spec.name',
  ]);
});
