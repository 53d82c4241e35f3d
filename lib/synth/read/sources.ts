import type { IConstruct } from 'constructs';
import * as path from 'node:path';
import { isRecord, kindOf, type Value } from '../../core/value';
import type { KubeObject, TypedObject } from '../../kubernetes/types/kube-object';
import { invalidProp, notAnObject } from '../../rules/props/rules';
import { fromFile, parseYamlWithTokens } from '../../terraform/tokens/yaml-text';
import type { Parsed } from '../../yaml';
import { yamlReader } from '../../yaml/lazy';
import type { ConstructOrigin } from '../construct-origin';
import { deferFinding } from '../emit/register';

/** A file, a folder (recursive), YAML or JSON text, or an object. Any may hold many documents, or a List. */
export type ManifestSource = { readonly path: string } | { readonly yaml: string } | KubeObject;

/** What a source with no `apiVersion` and no `kind` can be. */
export interface TextSource {
  /** A file or a folder. */
  readonly path?: string;
  /** YAML or JSON. */
  readonly yaml?: string;
}

/** Sources, of which each object is checked against its `apiVersion` and `kind`. */
export type TypedSources<T> = { readonly [Index in keyof T]: TypedObject<T[Index], TextSource> };

/** An object as the user gave it, not yet read. */
export interface SourcedObject {
  readonly object: Readonly<Record<string, unknown>>;
  readonly origin: ConstructOrigin;
}

/** A relative path starts at cdktf.json's folder under the cdktf CLI, and otherwise at the working directory. */
export function resolvePath(scope: IConstruct, file: string): string {
  const project: unknown = scope.node.tryGetContext('cdktfJsonPath');
  return path.resolve(typeof project === 'string' ? path.dirname(project) : '', file);
}

function unwrapLists(object: unknown, origin: ConstructOrigin, enclosing: readonly unknown[] = []): SourcedObject[] {
  const below = (item: unknown, ...steps: (string | number)[]): SourcedObject[] => {
    const locate: ConstructOrigin['locate'] = origin.locate && ((path) => origin.locate?.([...steps, ...path]));
    return unwrapLists(item, { ...origin, locate }, [...enclosing, object]);
  };
  if (!enclosing.includes(object)) {
    if (Array.isArray(object)) return object.flatMap((item, index) => below(item, index));
    if (isRecord(object) && !isList(object)) return [{ object, origin }];
    if (isRecord(object)) {
      // The items of a ConfigMapList, as the server sends it, leave out what the list says.
      const type =
        object.kind === 'List' ? {} : { apiVersion: object.apiVersion, kind: String(object.kind).slice(0, -4) };
      const items = (object.items ?? []) as unknown[];
      return items.flatMap((item, index) =>
        below(isRecord(item) && !item.kind ? { ...type, ...item } : item, 'items', index),
      );
    }
  }
  const message = `A Kubernetes object is a map, and this is ${kindOf(object as Value)}.`;
  deferFinding(origin, {
    rule: notAnObject,
    message,
    fix: 'give { path }, { yaml }, or an object with apiVersion and kind.',
  });
  return [];
}

function isList({ kind, items, metadata }: Record<string, unknown>): boolean {
  if (typeof kind !== 'string' || !kind.endsWith('List')) return false;
  // A custom kind may end in List too, but then it has a name.
  return Array.isArray(items) || ((items ?? null) === null && !(isRecord(metadata) && metadata.name));
}

function unwrapParsed(
  { documents, problems }: Parsed,
  origin: ConstructOrigin,
  copy: (value: Value) => Value,
): SourcedObject[] {
  for (const problem of problems) deferFinding(origin, problem);
  return documents.flatMap(({ value, locate }) => unwrapLists(copy(value), { ...origin, locate }));
}

/** The objects that sources hold. What can't be read becomes a finding of the origin's construct. */
export function loadSources(sources: readonly ManifestSource[], origin: ConstructOrigin): SourcedObject[] {
  return sources.flatMap((source: unknown, index) => {
    if (!isRecord(source) || 'kind' in source) return unwrapLists(source, origin);
    if (source.path !== undefined && source.yaml !== undefined) {
      const message = 'This source has both a path and yaml.';
      deferFinding(origin, { rule: invalidProp, path: ['sources', index], message, fix: 'make it two sources.' });
    }
    if (typeof source.path === 'string') {
      return unwrapParsed(yamlReader().readManifestFiles(resolvePath(origin.owner, source.path)), origin, fromFile);
    }
    if (typeof source.yaml !== 'string') return unwrapLists(source, origin);
    return unwrapParsed(parseYamlWithTokens(source.yaml, `sources[${index}].yaml`), origin, (value) => value);
  });
}
