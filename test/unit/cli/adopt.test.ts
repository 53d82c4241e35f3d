import { gunzipSync, gzipSync } from 'node:zlib';
import { handedOver } from '../../../lib/cli/adopt/field-managers';
import { ReleaseRecord } from '../../../lib/cli/adopt/release-record';

test('the fields of kubectl and Helm are merged into those of Terraform, and other managers keep theirs', () => {
  const entry = (manager: string, fieldsV1 = {}, more = {}) => ({
    manager,
    operation: 'Update' as const,
    apiVersion: 'v1',
    fieldsV1,
    ...more,
  });
  const others = [
    entry('kube-controller-manager'),
    entry('helm-controller'),
    entry('kubectl', {}, { subresource: 'status' }),
  ];
  const entries = [
    entry('kubectl-edit', { 'f:data': {} }),
    entry('kubectl', { 'f:replicas': {} }, { subresource: 'scale' }),
    entry('Terraform', { 'f:data': { 'f:a': {} } }, { operation: 'Apply' }),
    entry('terraform-provider-helm_v3.1.1_x5', { 'f:data': { 'f:b': {} } }),
    ...others,
  ];
  const merged = entry(
    'Terraform',
    { 'f:data': { '.': {}, 'f:a': {}, 'f:b': {} }, 'f:replicas': {} },
    { operation: 'Apply' },
  );
  expect(handedOver(entries, 'Terraform')).toEqual([merged, ...others]);
});

test("an object leaves a release's record, from a List too, and the rest stays to the digit", () => {
  const object = (name: string, namespace?: string) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace },
  });
  const documents = [
    object('a'),
    object('a', 'other'),
    { apiVersion: 'v1', kind: 'List', items: [object('b'), object('c')] },
  ];
  const manifest = documents.map((document) => `---\n# Source: x\n${JSON.stringify(document)}\n`);
  const jsonWith = (text: string) =>
    `{"config":{"manifest":"mine","id":12345678901234567890},"manifest":${JSON.stringify(text)}}`;
  const release = btoa(gzipSync(jsonWith(manifest.join(''))).toString('base64'));
  const record = new ReleaseRecord({ metadata: { namespace: 'shop', labels: { name: 'old' } }, data: { release } });

  expect(['a', 'b', 'absent'].map((name) => record.remove(object(name, 'shop')))).toEqual([true, true, false]);
  const json = gunzipSync(Buffer.from(atob(record.toSecret().data.release), 'base64')).toString();
  expect(json).toBe(jsonWith(`${manifest[1]}---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n`));
});
