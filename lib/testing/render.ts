import type { TerraformStack } from 'cdktf';
import * as path from 'node:path';
import { Unknown } from '../core/unknown';
import { isMap, type Value, type ValueMap } from '../core/value';
import { describeRelease, type ReleaseSpec } from '../helm/release';
import { mergeLayers } from '../helm/values/merge';
import { replaceSecrets } from '../helm/values/secrets';
import { describeObject } from '../kubernetes/identity';
import { UnsafeConfigError } from '../report/unsafe-config-error';
import type { CheckedObject } from '../rules/checked-object';
import type { CheckedResource } from '../synth/checked-resource';
import { writeYaml } from '../yaml/write';
import { assertStack, checkAfterAspects } from './after-aspects';
import { masked, readable } from './readable';

interface Entry {
  readonly title: string;
  readonly value: Value;
}

const SECRET_PROPS = new Set(['repositoryPassword', 'setSensitive', 'setWo']);
const LEADING_PROPS = ['name', 'namespace', 'repository', 'chart', 'version'];

function objectEntry({ object, identity, delivery }: CheckedObject, { output }: CheckedResource): Entry {
  const { metadata } = object;
  const { namespace } = identity;
  const route = delivery === 'viaHelm' ? `, in Helm release ${String(readable(output.attributes.name ?? ''))}` : '';
  const value = isMap(metadata) && namespace ? { ...object, metadata: { ...metadata, namespace } } : object;
  return { title: describeObject(identity) + route, value };
}

function propValue(name: string, value: Value): Value {
  if (SECRET_PROPS.has(name)) return masked(value);
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, propValue(key, item)]));
  if (value instanceof Unknown) return propValue(name, String(readable(value)));
  if (typeof value !== 'string') return value;
  if (path.isAbsolute(value)) return path.relative('.', value).replaceAll(path.sep, '/');
  return value.replace(/^(\w+:\/\/)[^/]*@/, '$1<secret>@');
}

function releaseEntry(release: ReleaseSpec): Entry {
  const { props, layers, localChart } = release;
  const value: ValueMap = {};
  for (const name of [...LEADING_PROPS, ...Object.keys(props).sort()]) {
    if (props[name] !== undefined) value[name] = propValue(name, props[name]);
  }
  if (localChart !== undefined) value.chart = `<local chart ${path.basename(localChart)}>`;
  const merged = (sensitive: boolean): ValueMap =>
    mergeLayers(layers.flatMap((layer) => (layer.sensitive === sensitive ? [replaceSecrets(layer, masked)] : [])));
  if (layers.some((layer) => !layer.sensitive)) value.values = merged(false);
  if (layers.some((layer) => layer.sensitive)) value.sensitiveValues = merged(true);
  return { title: describeRelease(release), value };
}

function entriesOf(resource: CheckedResource): Entry[] {
  const { release, objects, output } = resource;
  if (release) return [releaseEntry(release)];
  if (objects.length === 0) return [{ title: 'Object', value: output.attributes.manifest ?? null }];
  return objects.map((object) => objectEntry(object, resource));
}

function documentsOf(checked: CheckedResource): string[] {
  const { count, forEach } = checked.resource;
  const notes = [
    checked.input.cluster && `provider ${checked.input.cluster}`,
    count !== undefined && 'with count',
    forEach !== undefined && 'with forEach',
  ];
  return entriesOf(checked).map(({ title, value }) => {
    const heading = [title, ...notes].filter(Boolean).join(', ').replaceAll('\n', ' ');
    return `# ${heading}\n${writeYaml(readable(value))}`;
  });
}

/**
 * Runs a stack's Aspects, checks it, and gives its objects and releases as YAML for a snapshot: as they were written,
 * in order of kind, namespace and name, with references as `<var.name>` and secrets masked.
 *
 * @throws UnsafeConfigError where synth would.
 */
export function render(stack: TerraformStack): string {
  assertStack(stack, 'render');
  const { findings, resources } = checkAfterAspects(stack);
  if (findings.some((finding) => finding.severity === 'error')) throw new UnsafeConfigError(stack.node.id, findings);
  return resources.flatMap(documentsOf).sort().join('---\n');
}
