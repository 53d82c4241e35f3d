import { inspect as show } from 'node:util';
import { readManifestFiles } from '../../../../lib/yaml';
import { compile } from '../../../support/compiler';
import { CORPUS, describeWithCorpus } from '../../../support/corpus';
import { findingsOf } from '../../../support/stack';
import { PRELUDE, USES } from './type-cases';

const literal = (value: unknown) =>
  show(value, { depth: null, maxArrayLength: null, maxStringLength: null, compact: true, breakLength: Infinity });

describeWithCorpus('the corpus, written as TypeScript', () => {
  test('an object has a compile error only where synth finds an unknown or mistyped field', () => {
    const objects = readManifestFiles(CORPUS)
      .documents.flatMap(({ value }) => (Array.isArray(value['items']) ? value['items'] : [value]))
      .filter((object) => object.kind !== undefined);
    const files = Object.fromEntries(objects.map((object, index) => [index, PRELUDE + USES.manifest(literal(object))]));
    const project = compile(files);

    const refused = objects
      .map((object, index) => ({ object, errors: project.errors(String(index)) }))
      .filter(({ errors }) => errors.length > 0);
    const isInvalid = (object) =>
      findingsOf(object).some(({ rule }) => rule === 'unknown-field' || rule === 'wrong-type');
    expect(objects.length).toBeGreaterThan(400);
    expect(refused.filter(({ object }) => !isInvalid(object)).map(({ errors }) => errors)).toEqual([]);
  });
});
