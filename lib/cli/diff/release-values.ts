/** The values that the Helm provider makes of the attributes of a `helm_release`. */
import type { Path } from '../../core/path';
import { withValueAt } from '../../core/rewrite';
import { isMap, listAt, unknownsIn, type Value, valueAt, type ValueMap } from '../../core/value';
import { mergeLayers } from '../../helm/values/merge';
import { valuesDocument } from '../../helm/values/values-document';
import { autoTyped, parseName, splitUnescaped, unescape } from '../../providers/helm/set-syntax';
import { parseYaml } from '../../yaml';
import { withoutRandomValues } from './random-values';

interface Layer {
  readonly values: ValueMap;
  readonly sensitive: boolean;
}

export interface SetEntry {
  readonly name: string;
  readonly path: Path;
  readonly value: Value;
  readonly sensitive: boolean;
}

export const VALUES = ['values', 'set', 'set_list', 'set_sensitive'];

const parsed = (text: string): Value | undefined => parseYaml(text, 'values', 'helm').documents[0]?.value;
/** Whether a mark lies on the way to this path, or at its end. */
function isMarked(marks: Value | undefined, ...path: Path): boolean {
  return marks === true || (path.length > 0 && isMarked(valueAt(marks, ...path.slice(0, 1)), ...path.slice(1)));
}

function documentsOf(attributes: ValueMap, marks?: Value): Layer[] {
  return listAt(attributes, 'values').flatMap((text, index) => {
    const values = typeof text === 'string' ? parsed(text) : undefined;
    return isMap(values) ? { values, sensitive: isMarked(marks, 'values', index) } : [];
  });
}

/** In the order in which the provider sets them. */
export function setEntries(attributes: ValueMap, marks?: Value): SetEntry[] {
  return ['set', 'set_list', 'set_sensitive'].flatMap((attribute) =>
    listAt(attributes, attribute).flatMap((entry, index) => {
      const { name, value: given = null, type } = isMap(entry) ? entry : ({} as ValueMap);
      const path = typeof name === 'string' ? parseName(name) : undefined;
      const typed = (text: Value): Value => {
        if (typeof text !== 'string') return text;
        if (/^\{.*\}$/s.test(text)) return splitUnescaped(text.slice(1, -1), ',').map(typed);
        return type === 'string' ? unescape(text) : autoTyped(unescape(text));
      };
      const value = Array.isArray(given) ? given.map(typed) : typed(given);
      const sensitive = attribute === 'set_sensitive' || isMarked(marks, attribute, index, 'value');
      return path ? { name: String(name), path, value, sensitive } : [];
    }),
  );
}

/** Each document and each `set` entry, and whether Terraform takes it for sensitive. */
export function valuesLayers(attributes: ValueMap, marks: Value | undefined): Layer[] {
  const set = setEntries(attributes, marks).map(({ path, value, sensitive }) => ({
    values: withValueAt({}, path, value) as ValueMap,
    sensitive,
  }));
  return [...documentsOf(attributes, marks), ...set];
}

/** Without the documents that are known only after the apply. */
export function mergedValues(attributes: ValueMap, entries = setEntries(attributes)): ValueMap {
  const documents = mergeLayers(documentsOf(attributes).map(({ values }) => values));
  return entries.reduce((values, { path, value }) => withValueAt(values, path, value) as ValueMap, documents);
}

/** `valuesDocument` writes each scalar on a line of its own. This finds one that holds a token, between its key and its comma. */
const LINE_WITH_TOKEN = /^( *(?:"(?:[^"\\\n]|\\.)*": )?).*(?<!\$)\$\{.*?(,?)$/gm;

/** A safe release's document in the configuration, with the old value in place of each token that had one. */
function withOldValuesForTokens(configured: Value | undefined, before: ValueMap): Value | undefined {
  // "? " starts a key that holds a token.
  if (typeof configured !== 'string' || !configured.startsWith('{\n') || /^ *\? /m.test(configured)) return undefined;
  const filledWith = (text: string): Value =>
    parsed(configured.replace(LINE_WITH_TOKEN, `$1"${text}"$2`).replace(/([$%])\1\{/g, '$1{')) ?? null;
  const values = withoutRandomValues(filledWith('<known after apply>'), filledWith(''), mergedValues(before));
  return isMap(values) ? valuesDocument(values) : undefined;
}

/** One unknown token makes a whole document unknown in the plan. The rest is read from `configured`, or else the old one stands in. */
export function withKnownValues(after: ValueMap, before: ValueMap = {}, configured?: Value): ValueMap {
  const known = (name: string): Value => {
    const [items, old] = [after[name] ?? [], listAt(before, name)];
    if (!Array.isArray(items)) return old;
    const standIn = (index: number): Value =>
      (name === 'values' && withOldValuesForTokens(valueAt(configured, index), before)) ||
      (old.length === items.length ? old.slice(index, index + 1) : []);
    return items.flatMap((item, index) => (unknownsIn(item).length > 0 ? standIn(index) : [item]));
  };
  return { ...after, ...Object.fromEntries(VALUES.map((name) => [name, known(name)])) };
}
