import { suggestDeclared } from '../../../core/suggest';
import type { Field } from '../../../schema/field';
import { allContainers } from '../../builtin/pod/pod-spec';
import { type CheckedObject, rootOf } from '../../checked-object';
import { fieldsAt } from '../fields-at';
import type { ObjectIndex } from '../object-index';
import { missingKey } from '../rules';
import type { Store, StoreKind, Stores } from './stores';

type Find = (kind: StoreKind, name: Field) => Store | undefined;

/** What puts files in a volume. `store` is undefined where it is no ConfigMap or Secret with known keys. */
interface Projection {
  readonly source: Field;
  readonly store?: Store;
}

const LONGEST_PATH = 4096;

function checkKey(key: Field, reference: Field, store: Store | undefined): void {
  if (store === undefined || !key.text || store.keys.has(key.text) || !reference.get('optional').isEmpty) return;
  if (store.mayGrow()) return;
  const message = `${store.description} has no key ${key.shown}, so the pod would not start.`;
  const fix = `${suggestDeclared(key.text, store.keys)} Or add the key, or set optional: true.`;
  key.report(missingKey, message, fix, store.isMade ? { severity: 'warning' } : undefined);
}

function checkEnv(container: Field, find: Find): void {
  for (const variable of container.get('env').items) {
    const from = variable.get('valueFrom');
    if (!from.isSet) continue;
    const [config, secret] = [from.get('configMapKeyRef'), from.get('secretKeyRef')];
    if (config.isSet) checkKey(config.get('key'), config, find('ConfigMap', config.get('name')));
    if (secret.isSet) checkKey(secret.get('key'), secret, find('Secret', secret.get('name')));
  }
}

function projectionOf(holder: Field, secretNameKey: string, find: Find): Projection | undefined {
  const [config, secret] = [holder.get('configMap'), holder.get('secret')];
  if (config.isSet) return { source: config, store: find('ConfigMap', config.get('name')) };
  return secret.isSet ? { source: secret, store: find('Secret', secret.get(secretNameKey)) } : undefined;
}

function projectionsOf(volume: Field, find: Find): Projection[] {
  const direct = projectionOf(volume, 'secretName', find);
  if (direct) return [direct];
  const sources = volume.at('projected', 'sources').items;
  return sources.map((holder) => projectionOf(holder, 'name', find) ?? { source: holder.entries[0] ?? holder });
}

const segmentsOf = (path: string): string[] => path.split('/').filter((segment) => segment !== '' && segment !== '.');

/** The files and folders that a projection makes, or undefined where it may make others or is optional. */
function pathsOf({ source, store }: Projection): ReadonlySet<string> | undefined {
  if (!source.get('optional').isEmpty) return undefined;
  const items = source.get('items');
  if (items.isEmpty && source.get('path').isAbsent) return store?.keys;
  const paths = new Set<string>();
  for (const file of items.items.length > 0 ? items.items : [source]) {
    const { text } = file.get('path');
    if (text === undefined || text.length > LONGEST_PATH) return undefined;
    let folder = '';
    for (const segment of segmentsOf(text)) paths.add((folder += `${folder && '/'}${segment}`));
  }
  return paths;
}

function checkSubPaths(subPaths: readonly Field[], projections: readonly Projection[]): void {
  const contents = projections.map(pathsOf);
  if (contents.length === 0 || !contents.every((paths) => paths !== undefined)) return;
  const stores = projections.flatMap(({ store }) => store?.description ?? []);
  for (const subPath of subPaths) {
    const path = segmentsOf(subPath.text ?? '').join('/');
    // The kubelet keeps folders of its own in the volume, whose names start with two dots.
    if (path === '' || path.startsWith('..') || contents.some((paths) => paths.has(path))) continue;
    if (projections.some(({ store }) => store?.mayGrow())) continue;
    const volume = stores.length > 0 ? `The volume made of ${stores.join(' and ')}` : 'The volume';
    const message = `${volume} has no file ${subPath.shown}, so an empty folder would be mounted in its place.`;
    const fix = suggestDeclared(path, contents.find((paths) => paths.size > 0) ?? []);
    // By itself, an object that the server takes is never an error.
    const isCertain = stores.length > 0 && !projections.some(({ store }) => store?.isMade);
    subPath.report(missingKey, message, fix, isCertain ? undefined : { severity: 'warning' });
  }
}

function checkPod(spec: Field, find: Find): void {
  const subPaths = new Map<string | undefined, Field[]>();
  for (const container of allContainers(spec)) {
    checkEnv(container, find);
    for (const mount of container.get('volumeMounts').items) {
      const [name, subPath] = [mount.get('name').text, mount.get('subPath')];
      if (name === undefined || !subPath.isFilled) continue;
      if (!subPaths.get(name)?.push(subPath)) subPaths.set(name, [subPath]);
    }
  }
  for (const volume of spec.get('volumes').items) {
    const projections = projectionsOf(volume, find);
    for (const { source, store } of projections) {
      for (const item of source.get('items').items) checkKey(item.get('key'), source, store);
    }
    const mounted = subPaths.get(volume.get('name').text);
    if (mounted) checkSubPaths(mounted, projections);
  }
}

/** The files of a volume, where it is one ConfigMap or Secret of the App and certainly lacks this one. */
export function filesWithout(
  path: string,
  volume: Field,
  user: CheckedObject,
  stores: Stores,
): ReadonlySet<string> | undefined {
  const projection = projectionOf(volume, 'secretName', (kind, name) => stores.find(user, kind, name));
  const files = projection?.store && !projection.store.isMade ? pathsOf(projection) : undefined;
  return files?.has(path) === false && !projection?.store?.mayGrow() ? files : undefined;
}

/** Istio also reads `cert` and `key`, and HAProxy a pair for each algorithm. */
const OTHER_TLS_KEYS = ['cert', 'rsa.crt', 'ecdsa.crt'];

/** For the Secret of an Ingress or a Gateway. */
function checkTlsKeys(name: Field, store: Store | undefined): void {
  const lacking = ['tls.crt', 'tls.key'].filter((key) => store?.keys.has(key) === false);
  if (store === undefined || lacking.length === 0 || store.mayGrow()) return;
  const message = `${store.description} has no ${lacking.join(' and no ')}, so this certificate would not be served.`;
  const severity = OTHER_TLS_KEYS.some((key) => store.keys.has(key)) ? 'warning' : 'error';
  name.report(missingKey, message, 'name its keys tls.crt and tls.key.', { severity, onCreate: 'doubtful' });
}

const TLS_SECRETS = {
  'Ingress.networking.k8s.io': 'spec.tls[].secretName',
  'Gateway.gateway.networking.k8s.io': 'spec.listeners[].tls.certificateRefs[].name',
};

export function checkKeyReferences(index: ObjectIndex, stores: Stores): void {
  for (const { subject, spec } of index.pods()) checkPod(spec, (kind, name) => stores.find(subject, kind, name));
  for (const [kind, path] of Object.entries(TLS_SECRETS)) {
    for (const user of index.ofKind(kind)) {
      for (const name of fieldsAt(rootOf(user), path)) {
        const [holder, namespace] = [name.parent ?? name, String(user.identity.namespace)];
        if (holder.get('namespace').textOr(namespace) !== namespace) continue;
        if (holder.get('kind').textOr('Secret') === 'Secret') checkTlsKeys(name, stores.find(user, 'Secret', name));
      }
    }
  }
}
