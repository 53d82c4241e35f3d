import fc from 'fast-check';
import { RE2JS } from 're2js';
import { formatPath } from '../../../../lib/core/path';
import { Unknown, unknownKey } from '../../../../lib/core/unknown';
import { readManifestFiles } from '../../../../lib/yaml';
import { checkCrd, checkCustomResource } from '../../../../lib/rules/custom-resources';
import { readCrd } from '../../../../lib/schema/crd';
import { isValidPattern } from '../../../../lib/schema/formats/pattern';
import { crdOf, resourceOf, rules } from './builders';
import { DEFINITIONS } from '../crds/definitions';
import { SCHEMA, SPEC, TRUE } from '../../cel/expressions';
import { WIDGET_CRD, WIDGETS } from './resources';

const TOKEN = new Unknown([{ hcl: 'var.input', sensitive: false, knownAtPlan: true }], 'any');

/** The errors in a CRD, or in an object of its kind. */
function errors(crd, resource?) {
  const found: string[] = [];
  const reporter = {
    report: (rule, path) => rule.severity === 'error' && found.push(`${rule.id} ${formatPath(path)}`),
    unchecked() {},
  };
  const object = resource ?? crd;
  const subject = {
    object,
    normalised: object,
    delivery: 'viaHelm',
    context: { reporter, target: { kubernetes: 34 } },
  };
  const version = resource && readCrd(crd)?.versions[0];
  if (resource === undefined) checkCrd(subject);
  else if (version !== undefined) checkCustomResource(subject, version);
  return found;
}

/** Every copy of a value with one part below it replaced, and with `inKeys`, one key. */
function* variants(value, replacement, inKeys = false, at = []) {
  if (typeof value !== 'object' || value === null) return;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const put = (item) => (Array.isArray(value) ? value.with(key, item) : { ...value, [key]: item });
    yield { at: [...at, key].join('.'), value: put(replacement) };
    if (inKeys && !Array.isArray(value)) {
      const { [key]: moved, ...rest } = value;
      yield { at: `the key ${[...at, key].join('.')}`, value: { ...rest, [unknownKey(TOKEN)]: moved } };
    }
    for (const inner of variants(value[key], replacement, inKeys, [...at, key]))
      yield { ...inner, value: put(inner.value) };
  }
}

const valid = (cases) => cases.filter((each) => each.errors.length === 0).map(({ input }) => input);
const [fixtureCrd, ...fixtures] = readManifestFiles(
  `${__dirname}/../../../fixtures/manifests/custom-resources.yaml`,
).documents.map(({ value }) => value);
const PAIRS = [
  ...valid(WIDGETS).map((widget) => [WIDGET_CRD, widget]),
  ...fixtures.map((resource) => [fixtureCrd, resource]),
];
const CRDS = [WIDGET_CRD, fixtureCrd, ...valid(DEFINITIONS)];

const faultsAmong = (original, check) =>
  [...variants(original, TOKEN, true)].flatMap(({ at, value }) => check(value).map((error) => `${at}: ${error}`));

describe('a token for any value or key causes no error', () => {
  test('in a custom resource', () => {
    const ruled = crdOf('Ruled', { ...SCHEMA, ...rules(...TRUE.filter((rule) => rule.includes('self.'))) });
    const pairs = [...PAIRS, [ruled, resourceOf('Ruled', SPEC)]];
    expect(pairs.flatMap(([crd, resource]) => faultsAmong(resource, (changed) => errors(crd, changed)))).toEqual([]);
  });

  test('in a CRD', () => {
    expect(CRDS.flatMap((crd) => faultsAmong(crd, (changed) => errors(changed)))).toEqual([]);
  });

  test('in the CRD of a custom resource', () => {
    const inAny = (resources) => (changed) => resources.flatMap((resource) => errors(changed, resource));
    expect(faultsAmong(WIDGET_CRD, inAny(valid(WIDGETS)))).toEqual([]);
    expect(faultsAmong(fixtureCrd, inAny(fixtures))).toEqual([]);
  });
});

test.each([[null], ['__proto__'], [-1.5], [[null]], [{ constructor: [] }]])(
  'with %p for any part of a CRD or its object, nothing throws',
  (junk) => {
    expect(() => {
      for (const { value } of variants(fixtureCrd, junk))
        [undefined, ...fixtures].forEach((each) => errors(value, each));
      for (const [crd, resource] of PAIRS) for (const { value } of variants(resource, junk)) errors(crd, value);
    }).not.toThrow();
  },
);

const seeded = { seed: 3, numRuns: 400 };

test('no text for a rule throws', () => {
  const words = TRUE.join(' ').match(/'[^']*'|\w+|&&|\|\||[=!]=|\S/g);
  const edit = fc.tuple(fc.constantFrom(...TRUE), fc.nat(), fc.nat(4), fc.constantFrom('', ...words));
  const property = fc.property(edit, ([rule, place, length, word]) => {
    const start = place % rule.length;
    const crd = crdOf('Ruled', { ...SCHEMA, ...rules(rule.slice(0, start) + word + rule.slice(start + length)) });
    expect(errors(crd, resourceOf('Ruled', SPEC)).length).toBeLessThan(2);
  });
  fc.assert(property, seeded);
});

test('the quick test of a pattern agrees with the engine', () => {
  const piece = fc.constantFrom(
    ...'a z 1 d - , ^ $ | ( ) [ ] { } * + ? . \\ : (?: (?i) (?= {2} {600} \\d \\b'.split(' '),
  );
  const compiles = (source) => {
    try {
      return Boolean(RE2JS.compile(source));
    } catch {
      return false;
    }
  };
  const property = fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
    expect(isValidPattern(pieces.join(''))).toBe(compiles(pieces.join('')));
  });
  fc.assert(property, { ...seeded, numRuns: 3000 });
});
