import type { Path } from '../core/path';
import { isRecord } from '../core/value';

function isList({ kind, items, metadata }: Record<string, unknown>): boolean {
  if (typeof kind !== 'string' || !kind.endsWith('List')) return false;
  // A custom kind may end in List too, but then it has a name.
  return Array.isArray(items) || ((items ?? null) === null && !(isRecord(metadata) && metadata.name));
}

/** What an array or a List holds, with each item's path in it. Undefined for anything else. */
export function listItems(list: unknown): { item: unknown; at: Path }[] | undefined {
  if (Array.isArray(list)) return list.flatMap((item: unknown, index) => ({ item, at: [index] }));
  if (!isRecord(list) || !isList(list)) return undefined;
  // The items of a ConfigMapList, as the server sends it, leave out what the list says.
  const type = list.kind === 'List' ? {} : { apiVersion: list.apiVersion, kind: String(list.kind).slice(0, -4) };
  return ((list.items ?? []) as unknown[]).flatMap((item, index) => ({
    item: isRecord(item) && !item.kind ? { ...type, ...item } : item,
    at: ['items', index],
  }));
}
