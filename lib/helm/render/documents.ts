/** The objects in what Helm renders, and in a chart's crds/ folder. */
import { once, oncePerObject } from '../../core/once';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';
import { type Crd, readCrd } from '../../schema/crd';
import { parseYaml } from '../../yaml';
import { readQuickly } from '../../yaml/quick';
import type { Chart } from '../chart';
import { HOOK, RESOURCE_POLICY } from '../marks';
import { prefixOf, type ResolvedValues } from '../values/resolve';
import type { Render } from './helm-template';
import { isOnlyTest } from './hooks';

export interface ChartObject {
  /** Of a large CRD, only the outline: each version's schema is an open object. */
  readonly object: ValueMap;
  /** With those schemas. Reading them is slow. */
  readonly whole: () => ValueMap;
  /** It is an item of a `kind: List`. */
  readonly isInList?: boolean;
  /** What it defines, if it is a CRD. A schema is read when it is first used. */
  readonly crd?: Crd;
}

/** One YAML document, which is parsed when its objects are first asked for. */
export interface ChartDocument {
  /** From the top of the chart: `templates/service.yaml`, `charts/redis/crds/all.yaml`. */
  readonly file: string;
  readonly text: string;
  /** Undefined where the text can't be read. */
  readonly objects: () => readonly ChartObject[] | undefined;
}

const LARGE_CRD_BYTES = 16 * 1024;
const OPEN_SCHEMA = '{ type: object, x-kubernetes-preserve-unknown-fields: true }';

function read(text: string): Value[] | undefined {
  const quick = readQuickly(text);
  if (quick !== undefined) return quick === null ? [] : [quick];
  const { documents, problems } = parseYaml(text, '');
  return problems.some(({ rule }) => rule.mandatory) ? undefined : documents.map(({ value }) => value);
}

/** The text without the block below each `openAPIV3Schema:`. */
function withoutSchemas(text: string): string {
  let [outline, from] = ['', 0];
  for (const { index } of text.matchAll(/openAPIV3Schema:[ \r]*\n/g)) {
    const indent = text.slice(text.lastIndexOf('\n', index) + 1, index);
    if (index < from || !/^ +$/.test(indent)) continue;
    const end = new RegExp(String.raw`\n {0,${indent.length}}[^\s#]`, 'g');
    end.lastIndex = index;
    outline += `${text.slice(from, index)}openAPIV3Schema: ${OPEN_SCHEMA}`;
    from = end.exec(text)?.index ?? text.length;
  }
  return outline + text.slice(from);
}

/** Schemas are most of the text of a chart with CRDs, and few of them are needed. */
function outlinedCrd(text: string): ChartObject | undefined {
  if (text.length < LARGE_CRD_BYTES || !/^kind: "?CustomResourceDefinition"?\s*$/m.test(text)) return undefined;
  const [object, ...others] = read(withoutSchemas(text)) ?? [];
  const outline = isMap(object) && others.length === 0 ? readCrd(object) : undefined;
  if (!isMap(object) || outline === undefined) return undefined;
  // These name fields of the schema, which the outline lacks.
  for (const version of [valueAt(object, 'spec', 'versions')].flat())
    if (isMap(version)) delete version.selectableFields;
  const whole = once(() => read(text)?.find(isMap) ?? object);
  const versions = outline.versions.map((version, index) => {
    const schema = once(() => readCrd(whole())?.versions[index]?.schema);
    return Object.defineProperty({ ...version }, 'schema', { get: schema });
  });
  return { object, whole, crd: { ...outline, versions } };
}

function unwrapLists(value: Value): ValueMap[] {
  if (!isMap(value)) return [];
  const isList = String(value.kind).endsWith('List') && 'items' in value;
  return isList ? [value.items ?? []].flat().flatMap(unwrapLists) : [value];
}

function toDocument(file: string, text: string): ChartDocument {
  const objects = once(() => {
    const outlined = outlinedCrd(text);
    if (outlined) return [outlined];
    return read(text)?.flatMap((value) =>
      unwrapLists(value).map((object) => ({
        object,
        whole: () => object,
        crd: readCrd(object),
        isInList: object !== value,
      })),
    );
  });
  return { file, text, objects };
}

/** Helm heads each document with the chart's name and the template's path. Tests are left out, and a failure has none. */
export const renderedDocuments = oncePerObject((render: Render): ChartDocument[] => {
  const pieces = render.outcome === 'rendered' ? render.output.split(/^---\n# Source: [^/\n]*\/(.*)\n/m).slice(1) : [];
  return pieces
    .flatMap((file, index) => (index % 2 === 0 ? toDocument(file, pieces[index + 1] ?? '') : []))
    .filter((document) => !(document.text.includes(HOOK) && objectsIn(document).some(isOnlyTest)));
});

export const objectsIn = (...documents: (ChartDocument | undefined)[]): ValueMap[] =>
  documents.flatMap((document) => document?.objects()?.map(({ object }) => object) ?? []);

/** The objects of one kind that one template prints. */
export const objectsOfKind = (render: Render, file: string, kind: Value | undefined): ValueMap[] =>
  objectsIn(...renderedDocuments(render).filter((each) => each.file === file)).filter((each) => each.kind === kind);

export const crdsIn = (documents: readonly ChartDocument[]): Crd[] =>
  documents
    .filter(({ text }) => text.includes('CustomResourceDefinition'))
    .flatMap(({ objects }) => objects()?.flatMap(({ crd }) => crd ?? []) ?? []);

export function documentsInFile(file: string, text: string): ChartDocument[] {
  const starts = [0, ...[...text.matchAll(/\n---\s/g)].map(({ index }) => index + 1)];
  return starts.map((start, position) => toDocument(file, text.slice(start, starts[position + 1])));
}

const ownCrdsFolder = oncePerObject(({ files }: Chart) =>
  [...files]
    .filter(([name]) => name.startsWith('crds/') && /\.(?:ya?ml|json)$/i.test(name))
    .flatMap(([name, content]) => documentsInFile(name, content.toString('utf8'))),
);

/** What crds/ holds in a chart and its enabled subcharts. These files are no templates, so this needs no `helm`. */
export const crdsFolderOf = ({ charts }: ResolvedValues): ChartDocument[] =>
  charts.flatMap((installed) =>
    ownCrdsFolder(installed.chart).map((document) => ({ ...document, file: prefixOf(installed) + document.file })),
  );

/** An upgrade reads the policy from each live object. An uninstall reads it from the top of each document. */
export function isKeptByHelm({ object, isInList }: ChartObject): boolean {
  return !isInList && valueAt(object, 'metadata', 'annotations', RESOURCE_POLICY) === 'keep';
}
