import * as path from 'node:path';
import { isMap } from '../../../lib/core/value';
import { normalise } from '../../../lib/kubernetes/normalise';
import { toProviderManifest } from '../../../lib/providers/kubernetes/provider-manifest';
import { builtinKind } from '../../../lib/schema/builtin';
import { childSchema } from '../../../lib/schema/schema';
import { ROOT } from '../../../scripts/cluster/tools';
import { readOriginals } from '../../../scripts/conformance/inputs';
import { seedObjects } from '../../../scripts/conformance/round-trip';
import { differences } from '../../../scripts/conformance/round-trip/oracle';
import { builtinKindOf } from '../../support/arbitrary-objects';
import { useCluster } from '../../support/cluster';
import { CORPUS, describeWithCorpus } from '../../support/corpus';

const cluster = useCluster();
const read = (file) => readOriginals([file]).map(({ object }) => object);

/** What differs from one dry run to the next, or is the server's to set. */
const ALLOCATED =
  /^(managedFields|uid|creationTimestamp|deletion\w+|status|clusterIPs?|\w*[nN]odePort|.*controller-uid)$/;

async function stored(object) {
  const { ok, body } = await cluster.api.dryRun(object);
  return ok ? JSON.parse(JSON.stringify(body, (key, value) => (ALLOCATED.test(key) ? undefined : value))) : undefined;
}

/** The places where a value that was sent does not come back. */
function lost(sent, back, at = '') {
  if (sent === null || typeof sent !== 'object') return sent === back ? [] : [`${at}: ${sent} became ${back}`];
  if (back == null) return [`${at} is gone`];
  return Object.keys(sent).flatMap((key) => (ALLOCATED.test(key) ? [] : lost(sent[key], back[key], `${at}.${key}`)));
}

/** Compares each valid object with its normal form and its settled form, and gives how many were valid. */
async function expectSameAsStored(objects) {
  const faults = await Promise.all(
    objects.map(async (written) => {
      const object = { ...written, metadata: { ...written.metadata, namespace: 'default' } };
      const expected = builtinKind(object.apiVersion, object.kind) && (await stored(object));
      if (!expected) return undefined;
      const kind = builtinKindOf(object);
      const normal = normalise(object, kind, 34);
      const { manifest, computedFields } = toProviderManifest(normal, kind, 34);
      const [fromNormal, fromSettled] = [await stored(normal), await stored(manifest)];
      const isComputed = (fault) =>
        computedFields.some((field) => fault.startsWith(`.${field.replace(/\[(\d+)\]/g, '.$1')}`));
      return [
        ...differences(expected, fromNormal),
        ...differences(expected, fromSettled),
        ...lost(manifest, expected).filter((fault) => !isComputed(fault)),
      ].map((fault) => `${object.kind} ${object.metadata.name} ${fault}`);
    }),
  );
  expect(faults.flatMap((found) => found ?? [])).toEqual([]);
  return faults.filter((found) => found !== undefined).length;
}

const ZEROS = { array: [], boolean: false, integer: 0, string: '' };

/** The value with one more field set to its zero, once for each field of each type. */
function withEachZero(value, schema, seen) {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) =>
      withEachZero(item, schema?.items, seen).map((next) => value.with(index, next)),
    );
  }
  if (!isMap(value) || schema?.name === undefined) return [];
  const fields = Object.entries(schema.properties).filter(
    ([key]) => !(key in value) && !seen.has(`${schema.name}.${key}`),
  );
  for (const [key] of fields) seen.add(`${schema.name}.${key}`);
  const zeros = fields.map(([key, field]) => [key, field.additionalProperties ? {} : (ZEROS[field.type] ?? null)]);
  const below = Object.keys(value).flatMap((key) =>
    withEachZero(value[key], childSchema(schema, key), seen).map((next) => [key, next]),
  );
  return [...zeros, ...below].map(([key, next]) => ({ ...value, [key]: next }));
}

const samples = [...seedObjects(), ...read(path.join(ROOT, 'scripts/generate/storage/valid-objects.yaml'))];

test('the server stores the same for an object and for its normal form', async () => {
  expect(await expectSameAsStored(samples)).toBe(samples.length);
});

test('it does so with a zero in any one field', async () => {
  const seen = new Set();
  const variants = samples.flatMap((object) => withEachZero(object, builtinKindOf(object).schema, seen));
  expect(await expectSameAsStored(variants)).toBeGreaterThan(variants.length * 0.8);
});

describeWithCorpus('the corpus', () => {
  test('is stored the same as its normal form', async () => {
    const folders = ['kubernetes-examples', 'ingress-nginx', 'kube-prometheus', 'knative', 'gateway-api/crds'];
    expect(await expectSameAsStored(folders.flatMap((folder) => read(path.join(CORPUS, folder))))).toBeGreaterThan(250);
  });
});
