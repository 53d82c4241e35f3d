/**
 * Gives resources other addresses in a stack's finished output. cdktf copies an address into each token as the token
 * is made, before an Aspect has had its say, and users write addresses by hand. Here all of them are found.
 */
import { lex, type Piece } from '../core/hcl-lexer';
import { isRecord } from '../core/value';

/** From the address that cdktf gives a resource to the one that Terraform gets. */
export type Renames = ReadonlyMap<string, string>;

type Json = Record<string, unknown>;

const ADDRESS = /(?<![\w.-])[a-z]\w*\.[\w-]+/g;

/** Renames the references in an expression or a template, and leaves literal text as it is. */
export function renameIn(text: string, outermost: 'code' | 'template', renames: Renames): string {
  // Most text has no such address, and the lexer is much slower than a search.
  if (!text.match(/[a-z]\w*\.[\w-]+/g)?.some((address) => renames.has(address))) return text;
  let [renamed, end] = ['', 0];
  let last: Piece | undefined;
  for (const piece of lex(text, outermost)) {
    const address = last?.groups.name && piece.groups.attribute && renames.get(last.text + piece.text);
    if (last && address) [renamed, end] = [renamed + text.slice(end, last.at) + address, piece.at + piece.text.length];
    last = piece;
  }
  return renamed + text.slice(end);
}

/** Renames every address in text that holds nothing else that looks like one. */
export function renameAll(text: string, renames: Renames): string {
  return text.replace(ADDRESS, (address) => renames.get(address) ?? address);
}

const isTemplate = (text: string): boolean => text.includes('{');

/** It changes the value in place, which is much faster than a copy of a large stack. */
function renameTemplates(value: unknown, renames: Renames): unknown {
  if (typeof value === 'string') return isTemplate(value) ? renameIn(value, 'template', renames) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item = renameTemplates(value[index], renames);
      if (item !== value[index]) value[index] = item;
    }
    return value;
  }
  const holder = value as Json;
  for (const key in holder) {
    const written = holder[key];
    const item = renameTemplates(written, renames);
    const name = isTemplate(key) ? renameIn(key, 'template', renames) : key;
    if (name !== key) Reflect.deleteProperty(holder, key);
    if (name !== key || item !== written) holder[name] = item;
  }
  return value;
}

function renameArgument(block: unknown, name: string, renames: Renames): void {
  if (!isRecord(block) || block[name] === undefined) return;
  const rename = (item: unknown): unknown =>
    typeof item === 'string' ? (renames.get(item) ?? renameIn(item, 'code', renames)) : item;
  block[name] = Array.isArray(block[name]) ? block[name].map(rename) : rename(block[name]);
}

const valuesOf = (map: unknown): unknown[] => Object.values(map ?? {});

/** It leaves `moved` and `removed` blocks alone, which speak of the addresses in the state. */
export function renameInJson(output: Json, renames: Renames): void {
  const { resource = {}, data, module, output: outputs, import: imports = [] } = output;
  const byType = resource as Record<string, Json>;
  for (const [type, blocks] of Object.entries(byType)) {
    const idOf = (id: string): string => renames.get(`${type}.${id}`)?.slice(type.length + 1) ?? id;
    const renamed: Json = (byType[type] = {});
    for (const id in blocks) renamed[idOf(id)] = blocks[id];
  }
  for (const block of [...valuesOf(resource), ...valuesOf(data), module, outputs].flatMap(valuesOf)) {
    renameArgument(block, 'depends_on', renames);
    if (isRecord(block)) renameArgument(block.lifecycle, 'replace_triggered_by', renames);
  }
  for (const block of [imports].flat()) renameArgument(block, 'to', renames);
  for (const section in output) if (section !== 'moved') renameTemplates(output[section], renames);
}

/** The text must hold no `moved` or `removed` block. */
export function renameInHcl(hcl: string, renames: Renames): string {
  const relabelled = hcl
    .replace(/^resource "(\w+)" "([\w-]+)"/gm, (header, type: string, id: string) => {
      const address = renames.get(`${type}.${id}`);
      return address === undefined ? header : `resource "${address.replace('.', '" "')}"`;
    })
    // cdktf writes the addresses in these lists in quotes.
    .replace(/^ *(?:depends_on|replace_triggered_by) = \[\n(?:.*,\n)*\]/gm, (list) => renameAll(list, renames));
  return renameIn(relabelled, 'code', renames);
}
