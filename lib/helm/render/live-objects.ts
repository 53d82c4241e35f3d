/** What `lookup` finds on an upgrade: the objects that the install has left in the cluster. */
import { rewriteEntries, without } from '../../core/rewrite';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import type { Chart } from '../chart';
import { marksOf } from '../marks';
import { mentions } from '../templates';
import { mergeLayers } from '../values/merge';
import { hookOf } from './hooks';

const mapAt = (object: ValueMap, ...path: string[]): ValueMap => {
  const value = valueAt(object, ...path);
  return isMap(value) ? value : {};
};

/** A Secret's entries as text, wherever the chart put them. */
export function entriesOfSecret(secret: ValueMap): Record<string, string> {
  const texts = (field: string, read: (text: string) => string): string[][] =>
    Object.entries(mapAt(secret, field)).map(([key, text]) => [key, read(String(text ?? ''))]);
  return Object.fromEntries([
    ...texts('data', (text) => Buffer.from(text, 'base64').toString()),
    ...texts('stringData', String),
  ]) as Record<string, string>;
}

function asStored(object: ValueMap, name: string, namespace: string): ValueMap {
  const encoded = rewriteEntries(mapAt(object, 'stringData'), (text) =>
    Buffer.from(String(text ?? '')).toString('base64'),
  );
  return mergeLayers([
    without(object, 'stringData'),
    object.stringData ? { data: encoded } : {},
    { metadata: { namespace: valueAt(object, 'metadata', 'namespace') || namespace } },
    hookOf(object) ? {} : { metadata: marksOf({ name, namespace }) },
  ]);
}

function outlastsInstall(object: ValueMap): boolean {
  const hook = hookOf(object);
  return hook === undefined || (hook.runsOn('install') && !hook.policies.includes('hook-succeeded'));
}

/** As `ProviderView.live` takes them. Kinds that no template names are left out, for their size. */
export function liveObjects(
  chart: Chart,
  installed: readonly ValueMap[],
  name: string,
  namespace: string,
): Record<string, string> {
  const kinds = [...new Set(installed.map(({ kind }) => String(kind)))].filter(
    (kind) => /^\w+$/.test(kind) && mentions(chart, new RegExp(`["\`]${kind}["\`]`)),
  );
  const found: ValueMap = {};
  for (const written of installed.filter((object) => kinds.includes(String(object.kind)) && outlastsInstall(object))) {
    const object = asStored(written, name, namespace);
    const metadata = mapAt(object, 'metadata');
    // A kind of the whole cluster is asked for with no namespace, and a list with no name.
    for (const scope of [metadata.namespace, '']) {
      const list = `${String(object.apiVersion)}/${String(object.kind)}/${String(scope)}/`;
      found[list + String(metadata.name)] = object;
      (valueAt((found[list] ??= { items: [] }), 'items') as Value[]).push(object);
    }
  }
  const json = (value: Value): string =>
    JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? Number(item) : item));
  return Object.fromEntries(Object.entries(found).map(([key, value]) => [key, json(value)]));
}
