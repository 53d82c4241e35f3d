import { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Origin } from '../../check/input';
import { joinParts, partsOf, Unknown } from '../../core/unknown';
import { isMap, type ValueMap } from '../../core/value';
import { MAYBE_MORE, toManifest } from '../../providers/kubernetes/typed-manifest';
import { droppedValue } from '../../rules/audit/rules';
import { TokenScope } from '../../terraform/tokens/token-scope';
import type { ConstructOrigin } from '../construct-origin';
import { type ReadResource, type StackReader, toInput } from '../read/stack-reader';
import { isSafeResource, type ResourceInput } from '../safe-resource';
import { RawReader, TypedReader } from './raw-reader';
import { readRawRelease } from './raw-release';

function readRawManifest(reader: RawReader): ResourceInput {
  const attributes = reader.attributes({ paths: { manifest: [] } });
  const { manifest: object } = attributes;
  return { attributes, objects: isMap(object) ? [{ object, delivery: 'manifest' }] : [] };
}

/** Such a resource sets some entries of an object that something else creates. */
const isPartial = (resourceType: string): boolean => resourceType.endsWith('_data');

/** A typed resource, as the manifest that the provider makes of it. */
function readTypedResource(reader: RawReader): ResourceInput {
  const { resource, reporter } = reader;
  const type = resource.terraformResourceType;
  const attributes = reader.attributes();
  const manifest = toManifest(type, attributes);
  if (manifest === undefined) {
    reporter.unchecked([], `The audit can't read ${type} as an object, so the checks of objects pass it over.`);
    return { attributes };
  }
  for (const path of manifest.unmapped)
    reporter.unchecked(path, 'The library does not know which field of the object this sets.');
  for (const { path, why } of manifest.dropped) {
    const fix = 'use a SafeManifest, which sends it, or leave it out.';
    reporter.report(droppedValue, path, `The provider does not send this${why}.`, fix);
  }

  const object: ValueMap = { ...manifest.object };
  const { metadata, data = {} } = object;
  // Unlike a manifest, a typed resource has a default namespace and can have its name generated.
  if (isMap(metadata)) {
    const { generateName: prefix, ...rest } = metadata;
    if (typeof prefix === 'string' || prefix instanceof Unknown) {
      rest.name ??= joinParts([...partsOf(prefix), resource.node.addr.slice(-5)]);
    }
    if (type.startsWith('kubernetes_default_')) rest.name ??= 'default';
    object.metadata = rest;
  }
  if (isPartial(type) && isMap(data)) object.data = { ...data, ...MAYBE_MORE };
  const { writtenPath } = manifest;
  return { attributes, objects: [{ object, delivery: 'typed', defaultNamespace: 'default', writtenPath }] };
}

function readerFor(type: string): ((reader: RawReader) => ResourceInput) | undefined {
  if (type === 'kubernetes_manifest') return readRawManifest;
  if (type === 'helm_release') return readRawRelease;
  return /^(kubernetes|kubectl|kustomization)_/.test(type) ? readTypedResource : undefined;
}

/** Reads the providers' raw resources among these constructs, where an audit covers them. */
export function readAudited(constructs: readonly IConstruct[], stackReader: StackReader): ReadResource[] {
  const { settings, collector } = stackReader;
  // An audit must leave the output as it is, so it links no stacks.
  const scope = new TokenScope(stackReader.scope.stack, 'final');
  return constructs.flatMap((resource) => {
    if (!TerraformResource.isTerraformResource(resource) || isSafeResource(resource)) return [];
    const { audit } = settings.of(resource);
    const read = audit && readerFor(resource.terraformResourceType);
    if (!read) return [];
    const originOf = (written: ConstructOrigin): Origin => ({
      ...settings.originIn(resource, written),
      warnOnly: !audit.failOnError,
    });
    const Reader = read === readTypedResource ? TypedReader : RawReader;
    const reader = new Reader(resource, { owner: resource }, originOf, scope, collector);
    const result = toInput(reader, read(reader), stackReader.clusters.of(resource), true);
    // As with an object that may not exist, another resource may declare the same one.
    return isPartial(resource.terraformResourceType)
      ? { ...result, input: { ...result.input, conditional: true } }
      : result;
  });
}
