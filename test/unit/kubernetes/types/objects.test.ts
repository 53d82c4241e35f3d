import * as fs from 'node:fs';
import { generateTypes, TYPES_FILE } from '../../../../scripts/generate/types';
import { compile } from '../../../support/compiler';
import { container, INVALID_OBJECTS, PRELUDE, USES, validCode } from './type-cases';

const COMPLETIONS = {
  'the fields of a container': [container('/*^*/'), ['securityContext', 'volumeMounts']],
  'the words of a field': [container("imagePullPolicy: ''/*^*/"), ['Always', 'IfNotPresent', 'Never']],
  'API versions': ["{ apiVersion: ''/*^*/ }", ['apps/v1', 'networking.k8s.io/v1']],
  kinds: ["{ apiVersion: 'apps/v1', kind: ''/*^*/ }", ['Deployment']],
};

const pieces = Object.entries(USES).flatMap(([use, wrap]) =>
  Object.entries({ ...INVALID_OBJECTS, ...COMPLETIONS }).map(([title, [object]]) => [`${use} ${title}`, wrap(object)]),
);
const project = compile(
  Object.fromEntries([...pieces, ...Object.entries(validCode())].map(([name, code]) => [name, PRELUDE + code])),
);

test.each(Object.keys(validCode()))('%s compiles', (name) => expect(project.errors(name)).toEqual([]));

describe.each(Object.keys(USES))('in a %s', (use) => {
  test.each(Object.entries(INVALID_OBJECTS))('%s is one error, at that field', (title, [, at, words]) => {
    expect(project.errors(`${use} ${title}`)).toEqual([{ at, message: expect.stringContaining(words) }]);
  });

  test.each(Object.entries(COMPLETIONS))('the editor offers %s', (title, [, expected]) => {
    expect(project.completions(`${use} ${title}`)).toEqual(expect.arrayContaining([...expected]));
  });
});

test('the generated types are those of the bundled schemas', () => {
  expect(fs.readFileSync(TYPES_FILE, 'utf8') === generateTypes()).toBe(true);
});
