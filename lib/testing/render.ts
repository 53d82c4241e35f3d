import type { TerraformStack } from 'cdktf';
import * as path from 'node:path';
import { assertOptions } from '../core/arguments';
import { shownPath } from '../core/files';
import { Unknown } from '../core/unknown';
import { isMap, type Value, type ValueMap } from '../core/value';
import { describeRelease, type ReleaseSpec } from '../helm/release';
import { mergeLayers } from '../helm/values/merge';
import { replaceSecrets } from '../core/secrets';
import { describeObject, identify } from '../kubernetes/identity';
import { UnsafeConfigError } from '../report/unsafe-config-error';
import type { CheckedObject } from '../rules/checked-object';
import { helmChecks } from '../rules/helm/lazy';
import type { CheckedResource } from '../synth/checked-resource';
import { safeResourceOf } from '../synth/safe-resource';
import { writeYaml } from '../yaml/write';
import { assertStack, checkAfterAspects } from './after-aspects';
import { CRD_DETAILS, type CrdDetail, withCrdDetail } from './crd-detail';
import { masked, maskedObject, readable } from './readable';

export interface RenderOptions {
  /** Also give the objects that each release's chart renders, which needs `helm`. By default, false. */
  readonly charts?: boolean;
  /**
   * How much of each CRD to give. `short` has a line for each field of its schemas, with the field's type, and `omit`
   * leaves CRDs out. By default, `full`.
   */
  readonly crds?: CrdDetail;
}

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
  return { title: describeObject(identity) + route, value: maskedObject(value) };
}

function propValue(name: string, value: Value): Value {
  if (SECRET_PROPS.has(name)) return masked(value);
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, propValue(key, item)]));
  if (value instanceof Unknown) return propValue(name, String(readable(value)));
  if (typeof value !== 'string') return value;
  if (path.isAbsolute(value)) return shownPath(value);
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

function chartEntries(release: ReleaseSpec, { chart }: CheckedResource): Entry[] {
  const name = describeRelease(release);
  const { objects = [], note } = chart
    ? helmChecks().snapshotOf(chart.renderer)
    : { note: 'Synth has no copy of the chart.' };
  return [
    ...(note === undefined ? [] : [{ title: `${name}, its chart`, value: note }]),
    ...objects.map((value) => ({ title: `${name}: ${describeObject(identify(value))}`, value: maskedObject(value) })),
  ];
}

function entriesOf(resource: CheckedResource, { charts }: RenderOptions): Entry[] {
  const { release, objects, output } = resource;
  if (release) return [releaseEntry(release), ...(charts ? chartEntries(release, resource) : [])];
  if (objects.length === 0) return [{ title: 'Object', value: output.attributes.manifest ?? null }];
  return objects.map((object) => objectEntry(object, resource));
}

function documentsOf(checked: CheckedResource, options: RenderOptions): string[] {
  const { count, forEach } = checked.resource;
  const alias = safeResourceOf(checked.resource).kubernetesAlias ?? checked.input.resource?.providerAlias;
  const notes = [
    alias && `provider ${alias}`,
    count !== undefined && 'with count',
    forEach !== undefined && 'with forEach',
  ];
  return entriesOf(checked, options).flatMap(({ title, value: whole }) => {
    const value = withCrdDetail(whole, options.crds ?? 'full');
    if (value === undefined) return [];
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
export function render(stack: TerraformStack, options: RenderOptions = {}): string {
  assertStack(stack, 'render');
  assertOptions('render', options, { charts: 'boolean', crds: 'string' });
  if (!CRD_DETAILS.includes(options.crds ?? 'full')) {
    throw new TypeError(`render takes 'full', 'short' or 'omit' as crds, and was given '${options.crds}'.`);
  }
  const { findings, resources } = checkAfterAspects(stack);
  if (findings.some((finding) => finding.severity === 'error')) throw new UnsafeConfigError(stack.node.id, findings);
  return resources
    .flatMap((resource) => documentsOf(resource, options))
    .sort()
    .join('---\n');
}
