import fc from 'fast-check';
import { Unknown, unknownKey } from '../../lib/core/unknown';
import { allBuiltinKinds, builtinKind, builtinType, NEWEST_TESTED_MINOR } from '../../lib/schema/builtin';

export const token = (hcl = 'var.a', type = 'string', knownAtPlan = hcl.startsWith('var.')) =>
  new Unknown([{ hcl, sensitive: false, knownAtPlan }], type);

export function builtinKindOf({ apiVersion, kind }) {
  const { type, namespaced } = builtinKind(apiVersion, kind);
  return { origin: 'builtin', namespaced, schema: builtinType(type, NEWEST_TESTED_MINOR) };
}

const quantity = fc
  .tuple(
    fc.constantFrom('0', '1', '0.5', '1.953125', '1000', '1024', '.0001', '-1.5', '999', '12345.678'),
    fc.constantFrom('', 'n', 'u', 'm', 'k', 'M', 'E', 'Ki', 'Gi', 'Ei', 'e3', 'e-4', 'E21'),
  )
  .map((parts) => parts.join(''));

const oddity = fc.constantFrom(
  ...[null, '', 0, false, true, 1, 0.5, 2n ** 63n - 1n, 1e21, 'text', 'integer', 'YR==\n', [], {}, [null], { a: null }],
  ...['2020-01-01T01:00:00.123456+01:00', token(), token('a_b.c.d', 'map'), { [unknownKey(token('a_b.c.d'))]: 0 }],
  JSON.parse('{"__proto__": {"a": null}, "constructor": []}'),
);

/** Mostly of the schema's shape, with anything at all in any place. */
function draw(generate, schema, depth) {
  const below = (max) => generate(fc.nat, { max });
  if (depth === 0 || schema === undefined || below(7) === 7) return generate(() => oddity);
  if (schema.items) return Array.from({ length: below(2) }, () => draw(generate, schema.items, depth - 1));
  if (schema.additionalProperties) return { a: draw(generate, schema.additionalProperties, depth - 1) };
  if (schema.properties) {
    const fields = Object.entries(schema.properties);
    const chosen = fields.filter(([key]) => /^(spec|template|containers)$/.test(key) || below(fields.length) < 3);
    return Object.fromEntries(chosen.map(([key, field]) => [key, draw(generate, field, depth - 1)]));
  }
  return generate(() => (schema.format === 'quantity' ? quantity : oddity));
}

const served = allBuiltinKinds().filter(({ served }) => served.includes(NEWEST_TESTED_MINOR));

/** Objects of every built-in kind, nearly all of them invalid. */
export const builtinObjects = fc.tuple(fc.constantFrom(...served), fc.gen()).map(([{ apiVersion, kind }, generate]) => {
  const { properties } = builtinKindOf({ apiVersion, kind }).schema;
  const fields = Object.entries(properties).map(([key, field]) => [key, draw(generate, field, 9)]);
  return { ...Object.fromEntries(fields), apiVersion, kind };
});
