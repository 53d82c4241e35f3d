import { TerraformVariable } from 'cdktf';
import { SafeManifest } from 'cdktf-safe-k8s';
import { errorsOf } from '../../support/stack';
import { MALFORMED } from './expressions';
import { crdWithRule, ruleSample } from '../rules/custom-resources/samples';
import {
  crdOf,
  crdWithRoot,
  integer,
  listOf,
  mapOf,
  object,
  resourceOf,
  rules,
  string,
} from '../rules/custom-resources/builders';
import { errorsWith, inspectWith } from '../rules/custom-resources/support';

const RULE_PATH = 'spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule';

test("rules give the server's verdicts, and none is left unchecked", () => {
  const { findings, unchecked } = inspectWith([ruleSample.crd], ruleSample.resource);
  expect(unchecked).toEqual([]);
  expect(ruleSample.namedIn(findings.map(({ message }) => message))).toEqual(ruleSample.broken);
});

test('a CRD with all the valid rules is taken', () => expect(errorsOf(ruleSample.crd)).toEqual([]));

test.each(MALFORMED)('%s does not compile', (rule) => {
  expect(errorsOf(crdWithRule(rule))).toEqual([`invalid-expression ${RULE_PATH}`]);
});

const fields = { min: integer, max: integer, name: string, tags: listOf(string), labels: mapOf(string) };
const check = (rule, spec, version?: string) =>
  inspectWith([crdOf('Range', object(fields, rules(rule)))], resourceOf('Range', spec), version);

describe('a broken rule', () => {
  const rule = 'self.min <= self.max';
  const spec = { min: 3, max: 2 };

  test("is reported in the CRD's message, at its fieldPath", () => {
    const { findings } = check({ rule, message: 'min is above max', fieldPath: ".labels['a.b']" }, spec);
    expect(findings).toMatchObject([
      { rule: 'validation-rule', path: 'spec.labels[a.b]', message: 'min is above max' },
    ]);
    expect(findings[0].fix).toContain(rule);
  });

  test.each([
    ["'max is ' + string(self.max)", 'max is 2'],
    ['self.name', 'stated'],
    ["' '", 'stated'],
  ])('with the messageExpression %s says "%s"', (messageExpression, message) => {
    expect(check({ rule, message: 'stated', messageExpression }, spec).findings).toMatchObject([{ message }]);
  });

  test('that fails only for a fault that is reported is not reported again', () => {
    const crd = crdOf('Range', object(fields, { required: ['max'], ...rules(rule) }));
    expect(errorsWith([crd], resourceOf('Range', { min: 1 }))).toEqual(['required-field spec.max']);
    expect(errorsWith([crd], resourceOf('Range', { min: 1, max: 'x' }))).toEqual(['wrong-type spec.max']);
  });
});

test('a transition rule runs on creation only with optionalOldSelf', () => {
  expect(check('self.min > oldSelf.min', { min: 0 }).findings).toEqual([]);
  const onCreation = { rule: 'oldSelf.hasValue() || self.min > 0', optionalOldSelf: true };
  expect(check(onCreation, { min: 0 }).findings).toHaveLength(1);
  expect(check(onCreation, { min: 1 }).findings).toEqual([]);
});

test('a rule at the root sees the name and kind', () => {
  const crd = crdWithRoot(
    'Lone',
    object({ spec: object(fields) }, rules("self.metadata.name == 'default' && self.kind == 'Lone'")),
  );
  expect(errorsWith([crd], resourceOf('Lone', {}))).toEqual(['validation-rule ']);
  expect(errorsWith([crd], resourceOf('Lone', {}, { metadata: { name: 'default' } }))).toEqual([]);
});

describe('with a token', () => {
  function verdict(rule: string, spec: (token: string) => object) {
    const { findings, unchecked } = inspectWith([crdOf('Range', object(fields, rules(rule)))], (stack) => {
      const token = new TerraformVariable(stack, 'input', {}).stringValue;
      new SafeManifest(stack, 'range', { manifest: resourceOf('Range', spec(token)) });
    });
    if (findings.some((finding) => finding.rule === 'validation-rule')) return 'broken';
    return unchecked.some(({ reason }) => reason.includes(rule)) ? 'unchecked' : 'holds';
  }

  test.each([
    ["self.name == 'a'", 'unchecked'],
    ['!has(self.name)', 'unchecked'],
    ["self.name == 'a' || self.min == 1", 'holds'],
    ["self.name == 'a' && self.min == 2", 'broken'],
    ["self.max == 1 || self.name == 'a'", 'unchecked'],
    ["self.tags.all(tag, tag == 'b')", 'broken'],
    ["self.tags.exists(tag, tag == 'b')", 'unchecked'],
    ["'a' in self.tags && size(self.tags) == 2", 'holds'],
    ["self.tags.join() == 'a'", 'unchecked'],
    ["'tier' in self.labels", 'unchecked'],
    ["self.labels.app == 'db'", 'broken'],
    ["self.labels.all(key, key == 'app')", 'unchecked'],
  ])('%s is %s', (rule, expected) => {
    const spec = (token) => ({ min: 1, name: token, tags: ['a', token], labels: { app: 'web', [token]: 'x' } });
    expect(verdict(rule, spec)).toBe(expected);
  });

  test('text around a token is certainly set', () => {
    expect(verdict('!has(self.name)', (token) => ({ name: `web-${token}` }))).toBe('broken');
  });
});

test.each([
  ['does not compile', 'self.nmae == 1', {}],
  ['takes too long', 'self.tags.all(a, self.tags.all(b, self.tags.all(c, a != "")))', { tags: Array(400).fill('a') }],
  ['is nested too deeply', `${'('.repeat(5000)}false${')'.repeat(5000)}`, {}],
])('a rule that %s is unchecked', (_, rule, spec) => {
  expect(check(rule, spec)).toMatchObject({ findings: [], unchecked: [{ path: 'spec' }] });
});

test('a library is known from the release that takes it, and a newer release may have more', () => {
  const crd = (rule) => crdOf('Range', object(fields, rules(rule)));
  expect(errorsWith([], crd("'%d'.format([1]) == '1'"), '1.29')).toEqual([`invalid-expression ${RULE_PATH}`]);
  expect(errorsWith([], crd("'%d'.format([1]) == '1'"), '1.30')).toEqual([]);
  expect(errorsWith([], crd("isIP('::1')"), '1.30')).toEqual([`invalid-expression ${RULE_PATH}`]);
  expect(errorsWith([], crd("isIP('::1')"), '1.31')).toEqual([]);
  expect(errorsWith([], crd('self.tags.shuffle() == []'), '1.37')).toEqual([`invalid-expression ${RULE_PATH}`]);
  expect(errorsWith([], crd('self.tags.shuffle() == []'), '1.38')).toEqual([]);
  const sorted =
    "self.tags.distinct().sort().reverse().slice(0, 1) == ['b'] && [[1], [2]].flatten() == lists.range(3).slice(1, 3)";
  expect(check(sorted, { tags: ['a', 'b', 'a'] }, '1.35')).toMatchObject({ findings: [], unchecked: [] });
  expect(check(sorted, { tags: ['a', 'c'] }, '1.35').findings).toHaveLength(1);
});
