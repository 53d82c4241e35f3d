import { TerraformVariable } from 'cdktf';
import { SafeManifestSet } from 'cdktf-safe-k8s';
import * as fc from 'fast-check';
import * as path from 'node:path';
import { formatPath } from '../../../../lib/core/path';
import { Unknown, unknownKey } from '../../../../lib/core/unknown';
import { checkBuiltin } from '../../../../lib/rules/builtin';
import { builtinKind, builtinType, NEWEST_TESTED_MINOR } from '../../../../lib/schema/builtin';
import { Field } from '../../../../lib/schema/field';
import { readOriginals } from '../../../../scripts/conformance/inputs';
import { placesIn, replaceAt } from '../../../../scripts/conformance/mutations';
import { errorsOf } from '../../../support/stack';

const originals = readOriginals([path.join(__dirname, '../../../fixtures/manifests')]);
const builtins = originals.filter(({ object }) => builtinKind(object.apiVersion, object.kind));

/** The provider needs the kind in order to plan. */
const placesOf = (object) => placesIn(object).filter(({ path }) => path[0] !== 'apiVersion' && path[0] !== 'kind');

function builtinErrors(object) {
  const errors: string[] = [];
  const report = (rule, path, _message, _fix, { severity = rule.severity } = {}) => {
    if (severity === 'error') errors.push(`${rule.id} ${formatPath(path)}`);
  };
  const context = {
    reporter: { report, unchecked: () => undefined },
    target: { kubernetes: NEWEST_TESTED_MINOR },
    confidential: false,
  };
  checkBuiltin(
    Field.root(object, builtinType(builtinKind(object.apiVersion, object.kind).type, NEWEST_TESTED_MINOR), context),
  );
  return errors;
}

describe('a token in a valid object is no error', () => {
  const token = new Unknown([{ hcl: 'var.any', sensitive: false, knownAtPlan: true }], 'any');

  test.each(builtins)('in place of each value and each key of $origin', ({ object }) => {
    const faults = placesOf(object).flatMap(({ path, value, holder }) => {
      const variants = [replaceAt(object, path, token)];
      if (!Array.isArray(holder)) {
        const { [path.at(-1)]: replaced, ...others } = holder;
        variants.push(replaceAt(object, path.slice(0, -1), { ...others, [unknownKey(token)]: value }));
      }
      return variants.flatMap(builtinErrors).map((error) => `${formatPath(path)} gives ${error}`);
    });
    expect(faults).toEqual([]);
  });

  test('in place of several values at once, through a construct', () => {
    const valid = originals.filter(({ object }) => errorsOf(object).length === 0);
    expect(valid.length).toBeGreaterThan(originals.length / 2);
    const objectAndPlaces = fc.constantFrom(...valid).chain(({ object }) => {
      const paths = placesOf(object).flatMap(({ path }) => (formatPath(path) === 'metadata' ? [] : [path]));
      return fc.tuple(fc.constant(object), fc.subarray(paths, { minLength: 1, maxLength: Math.min(paths.length, 4) }));
    });
    const property = fc.property(objectAndPlaces, ([object, paths]) => {
      const errors = errorsOf((stack) => {
        const source = paths.reduceRight(
          (changed, path, index) => replaceAt(changed, path, new TerraformVariable(stack, `v${index}`, {}).stringValue),
          object,
        );
        new SafeManifestSet(stack, 'objects', { sources: [source], namespace: 'default' });
      });
      expect(errors).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});
