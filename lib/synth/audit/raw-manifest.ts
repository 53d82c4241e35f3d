import type { TerraformResource } from 'cdktf';
import type { Path } from '../../core/path';
import { isMap, type ValueMap } from '../../core/value';
import { asProps } from '../../providers/attribute-names';
import { allBuiltinKinds, NEWEST_TESTED_MINOR } from '../../schema/builtin';
import type { ResourceInput } from '../safe-resource';
import type { RawReader } from './raw-reader';

export function readRawManifest(reader: RawReader): ResourceInput {
  const attributes = reader.attributes({ paths: { manifest: [] } });
  const { manifest: object } = attributes;
  return { attributes, objects: isMap(object) ? [{ object, delivery: 'manifest' }] : [] };
}

/** The kind behind `kubernetes_cron_job_v1` or `kubernetes_daemonset`. */
function kindOf({ terraformResourceType }: TerraformResource): ValueMap | undefined {
  const name = terraformResourceType.replace(/^kubernetes_|_v\d\w*$|_/g, '');
  const found = allBuiltinKinds().find(
    ({ kind, served }) => kind.toLowerCase() === name && served.includes(NEWEST_TESTED_MINOR),
  );
  return found && { apiVersion: found.apiVersion, kind: found.kind };
}

/** The rest of the object is not there to be checked. */
const onlyMetadata = (path: Path): Path | undefined => (path[0] === 'metadata' ? path : undefined);

/** A typed resource: its metadata, and all of a ConfigMap. */
export function readTypedResource(reader: RawReader): ResourceInput {
  const { resource } = reader;
  const attributes = reader.attributes();
  const type = kindOf(resource);
  const { metadata: written, data = null, binaryData = null } = asProps(attributes);
  if (type === undefined || !isMap(written)) return { attributes };

  // Unlike a manifest, a typed resource has a default namespace and can have its name generated.
  const { generateName, ...metadata } = written;
  if (typeof generateName === 'string') metadata.name ??= `${generateName}${resource.node.addr.slice(-5)}`;
  const isConfigMap = type.kind === 'ConfigMap';
  const object = { ...type, metadata, ...(isConfigMap && { data, binaryData }) };
  const writtenPath = isConfigMap ? undefined : onlyMetadata;
  return { attributes, objects: [{ object, delivery: 'typed', defaultNamespace: 'default', writtenPath }] };
}
