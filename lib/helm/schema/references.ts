import { isMap, own, type Value, type ValueMap } from '../../core/value';

/** Stands for the schema's own address, which Helm does not give. */
const NO_ADDRESS = 'chart:/values.schema.json';

/** What a `$ref` leads to: a part of the document, something that Helm fetches, or nothing. */
export type Target = { readonly node: Value } | 'remote' | undefined;

function resolve(reference: Value | undefined, base: string): string | undefined {
  if (typeof reference !== 'string' || !URL.canParse(reference, base)) return undefined;
  return new URL(reference, base).href.replace(/#$/, '');
}

function follow(root: Value, pointer: string): Value | undefined {
  // A lone % is no escape: it is left as it stands.
  const decoded = pointer.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
  );
  let node: Value | undefined = root;
  for (const step of decoded.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    node = Array.isArray(node) ? node[Number(key)] : isMap(node) ? own(node, key) : undefined;
  }
  return node;
}

/** Finds the targets of the `$ref`s in one document, through the `$id`s around them. */
export function referencesIn(document: Value): (holder: ValueMap) => Target {
  const byAddress = new Map<string, Value>([[NO_ADDRESS, document]]);
  const addresses = new Map<ValueMap, string | undefined>();
  const pending = [{ node: document, base: NO_ADDRESS }];
  for (const { node, base: outer } of pending) {
    if (typeof node !== 'object' || node === null) continue;
    const id = isMap(node) ? resolve(node.id ?? node.$id, outer) : undefined;
    const base = id ?? outer;
    if (id !== undefined && !byAddress.has(id)) byAddress.set(id, node);
    if (isMap(node) && typeof node.$anchor === 'string') byAddress.set(`${base}#${node.$anchor}`, node);
    if (isMap(node) && node.$ref !== undefined) addresses.set(node, resolve(node.$ref, base));
    for (const child of Object.values(node)) if (typeof child === 'object') pending.push({ node: child, base });
  }
  return (holder) => {
    const address = addresses.get(holder) ?? '';
    const [resource = '', pointer = ''] = address.split('#');
    const root = byAddress.get(resource);
    const node = byAddress.get(address) ?? (root === undefined ? undefined : follow(root, pointer));
    if (node !== undefined) return { node };
    return root === undefined && /^(?:https?:|file:)/.test(address) ? 'remote' : undefined;
  };
}
