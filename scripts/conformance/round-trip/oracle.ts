/** The server's own view of whether an edit is valid, and of whether the cluster holds what was written. */
import { formatPath, type Path } from '../../../lib/core/path';
import { isMap } from '../../../lib/core/value';
import { builtinKind } from '../../../lib/schema/builtin';
import { type Api, basePath, type Json, type Response, toJson } from '../../cluster/api';
import type { ControlPlane } from '../../cluster/control-plane';

/** The kinds that the library replaces where the server refuses an update. */
const REPLACED = ['Job', 'Pod'];

/** `kubectl replace --dry-run=server`: the object with fresh defaults, and with what the server had allocated. */
function tryReplacing(api: Api, object: Json): Promise<Response> {
  const { apiVersion, kind, metadata } = object;
  const collection = `${basePath(apiVersion)}/namespaces/${metadata.namespace}/${builtinKind(apiVersion, kind)?.plural}`;
  return api.request('PUT', `${collection}/${metadata.name}?dryRun=All&fieldValidation=Strict`, object);
}

/** For a namespaced built-in object that exists. */
export async function isValidEdit(api: Api, edited: Json): Promise<boolean> {
  const fresh = await api.dryRun({ ...edited, metadata: { ...edited.metadata, name: `${edited.metadata.name}-new` } });
  // The object itself holds the ports and addresses that it names.
  if (!fresh.ok && !/already allocated/.test(fresh.body.message)) return false;
  return REPLACED.includes(edited.kind) || (await tryReplacing(api, edited)).ok;
}

/** Each place where two values differ, with both sides. */
export function differences(a: Json, b: Json, path: Path = []): string[] {
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    return a.flatMap((item, index) => differences(item, b[index], [...path, index]));
  }
  if (isMap(a) && isMap(b)) {
    return Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], [...path, key]));
  }
  return a === b ? [] : [`${formatPath(path)}: ${JSON.stringify(a)} against ${JSON.stringify(b)}`];
}

/** What the live object holds that the written one would not give, such as a value left over from before an edit. */
export async function leftovers(api: Api, object: Json): Promise<string[]> {
  const [live, replaced] = [await api.get(object), await tryReplacing(api, object)];
  return replaced.ok ? differences({ ...live, metadata: null }, { ...replaced.body, metadata: null }) : [];
}

/** `kubectl diff` for objects: its changed lines, by `kind/name`. */
export async function kubectlDiff(plane: ControlPlane, objects: readonly Json[]): Promise<Map<string, string>> {
  const diffs = new Map<string, string>();
  if (objects.length === 0) return diffs;
  const list = toJson({ apiVersion: 'v1', kind: 'List', items: objects });
  const { code, stdout, output } = await plane.kubectl(['diff', '--server-side', '--force-conflicts', '-f', '-'], list);
  if (code > 1) throw new Error(`kubectl diff failed: ${output.slice(-2000)}`);
  for (const section of stdout.split(/^diff /m).slice(1)) {
    const [header = '', , , ...lines] = section.split('\n');
    const [, kind, name] = /\.([A-Z]\w*)\.[^.]*\.(\S+)$/.exec(header) ?? [];
    diffs.set(`${kind}/${name}`, lines.filter((line) => /^[-+]/.test(line)).join('\n'));
  }
  return diffs;
}
