import * as fc from 'fast-check';
import { formatQuantity, parseQuantity, roundToMilli } from '../../../lib/kubernetes/formats/quantity';

test.each([
  ['1000m', '1'],
  [0.5, '500m'],
  ['1.5Gi', '1536Mi'],
  ['1024Mi', '1Gi'],
  ['0.5Ki', '512'],
  [1000000, '1M'],
  ['12e6', '12e6'],
  [' 1k ', '1k'],
  ['-0.0000000001', '-1n'],
  ['16Ei', '9223372036854775807'],
])('%j is %s', (written, canonical) => expect(formatQuantity(parseQuantity(written))).toBe(canonical));

test.each(['', '1K', '1GB', '1 Gi', '1\n', '1e', 'Ei', '0x10', true, null])('%j is no quantity', (written) =>
  expect(parseQuantity(written)).toBeUndefined(),
);

test('a list of resources is rounded up to a thousandth', () => {
  expect(formatQuantity(roundToMilli(parseQuantity('100u')))).toBe('1m');
});

test('any text gets a verdict, and the canonical spelling reads back as the same amount', () => {
  const nearlyValid = fc.stringMatching(/^[+-]?\d{0,22}(\.\d{0,12})?([KMGTPE]i|[numkMGTP]|[eE][+-]?\d{1,2})?$/);
  fc.assert(
    fc.property(fc.oneof(nearlyValid, fc.string({ unit: 'binary' })), (text) => {
      const quantity = parseQuantity(text);
      if (quantity !== undefined) expect(parseQuantity(formatQuantity(quantity)).nanos).toBe(quantity.nanos);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
