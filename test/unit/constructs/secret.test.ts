import { SafeManifestSet, SafeSecret } from 'cdktf-safe-k8s';
import { secret } from '../../support/objects';
import { errorsOf, findingsOf } from '../../support/stack';

const safeSecret = (props) => (stack) => new SafeSecret(stack, 'a', { name: 'a', namespace: 'default', ...props });

test.each([
  [{ data: { password: undefined } }, ['undefined-secret data.password']],
  [{ data: { password: undefined, key: Buffer.from('a') } }, ['undefined-secret data.password']],
  [{ data: undefined }, ['undefined-secret data']],
  [{ data: {} }, []],
])('what an apply would remove unasked is refused: %j', (props, errors) => {
  expect(errorsOf(safeSecret(props))).toEqual(errors);
});

test.each([undefined, { name: 'a', objects: 'all' }])(
  "so is an undefined entry of a set's Secret, with %j",
  (viaHelm) => {
    const sources = [secret('a', { stringData: { password: undefined } })];
    expect(errorsOf((stack) => new SafeManifestSet(stack, 'set', { sources, viaHelm }))).toEqual([
      'undefined-secret stringData.password',
    ]);
  },
);

test('literal-secret speaks once for an object', () => {
  expect(findingsOf(safeSecret({ data: { a: 'x', b: 'y', c: Buffer.from('z') } }))).toMatchObject([
    { rule: 'literal-secret', message: expect.stringMatching(/^3 secrets/) },
  ]);
});
