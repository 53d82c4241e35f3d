import type { RuleInfo } from '../../core/finding';
import { isRecord, kindOf, type Value } from '../../core/value';
import { listItems } from '../../kubernetes/list';
import type { KubeObject, TypedObject } from '../../kubernetes/types/kube-object';
import { invalidProp, notAnObject } from '../../rules/props/rules';
import { fromFile, parseYamlWithTokens } from '../../terraform/tokens/yaml-text';
import type { Parsed } from '../../yaml';
import { yamlReader } from '../../yaml/lazy';
import type { ConstructOrigin } from '../construct-origin';
import { deferFinding } from '../emit/register';
import { resolvePath } from '../stack-tree';

/** A file, a folder (recursive), YAML or JSON text, the folder of a kustomization, or an object. Any may hold many documents, or a List. */
export type ManifestSource =
  { readonly path: string } | { readonly yaml: string } | { readonly kustomize: string } | KubeObject;

/** What a source with no `apiVersion` and no `kind` can be. */
export interface TextSource {
  /** A file or a folder. */
  readonly path?: string;
  /** YAML or JSON. */
  readonly yaml?: string;
  /** The folder of a kustomization, which `kubectl` or `kustomize` builds. All that it names must be local. */
  readonly kustomize?: string;
}

/** Sources, of which each object is checked against its `apiVersion` and `kind`. */
export type TypedSources<T> = { readonly [Index in keyof T]: TypedObject<T[Index], TextSource> };

/** An object as the user gave it, not yet read. */
export interface SourcedObject {
  readonly object: Readonly<Record<string, unknown>>;
  readonly origin: ConstructOrigin;
}

function unwrapLists(object: unknown, origin: ConstructOrigin, enclosing: readonly unknown[] = []): SourcedObject[] {
  if (!enclosing.includes(object)) {
    const items = listItems(object)?.flatMap(({ item, at }) => {
      const locate: ConstructOrigin['locate'] = origin.locate && ((path) => origin.locate?.([...at, ...path]));
      return unwrapLists(item, { ...origin, locate, callSite: origin.callSite?.below(at) }, [...enclosing, object]);
    });
    if (items) return items;
    if (isRecord(object)) return [{ object, origin }];
  }
  const message = `A Kubernetes object is a map, and this is ${kindOf(object as Value)}.`;
  const fix = 'give { path }, { yaml }, { kustomize }, or an object with apiVersion and kind.';
  deferFinding(origin, { rule: notAnObject, message, fix });
  return [];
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
export function loadSources(
  sources: readonly ManifestSource[],
  callOrigin: ConstructOrigin,
  whenEmpty?: RuleInfo,
): SourcedObject[] {
  return sources.flatMap((source: unknown, index) => {
    const origin = { ...callOrigin, callSite: callOrigin.callSite?.ofSource(index) };
    if (!isRecord(source) || 'kind' in source) return unwrapLists(source, origin);
    const given = ['path', 'yaml', 'kustomize'].filter((key) => source[key] !== undefined);
    if (given.length > 1) {
      const message = `This source has both ${given[0]} and ${given[1]}.`;
      deferFinding(callOrigin, { rule: invalidProp, path: ['sources', index], message, fix: 'make it two sources.' });
    }
    if (typeof source.kustomize === 'string') {
      const { readKustomization } = require('../../kustomize') as typeof import('../../kustomize');
      return unwrapParsed(readKustomization(resolvePath(origin.owner, source.kustomize), whenEmpty), origin, fromFile);
    }
    if (typeof source.path === 'string') {
      const parsed = yamlReader().readManifestFiles(resolvePath(origin.owner, source.path), whenEmpty);
      return unwrapParsed(parsed, origin, fromFile);
    }
    if (typeof source.yaml !== 'string') return unwrapLists(source, origin);
    if (whenEmpty && source.yaml.trim() === '') {
      const fix = 'give the manifests, or leave this source out.';
      deferFinding(callOrigin, { rule: whenEmpty, path: ['sources', index], message: 'This text is empty.', fix });
    }
    return unwrapParsed(parseYamlWithTokens(source.yaml, `sources[${index}].yaml`), origin, (value) => value);
  });
}
