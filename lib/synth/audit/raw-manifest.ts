import type { TerraformResource } from 'cdktf';
import { mapPaths, type Reporter } from '../../core/finding';
import { isMap, type Value, type ValueMap } from '../../core/value';
import { toProviderManifest } from '../../providers/kubernetes/provider-manifest';
import { checkProviderLimits } from '../../rules/providers';
import { checkRepairs, checkTypedModes } from '../../rules/audit/raw-resources';
import { allBuiltinKinds, NEWEST_MINOR } from '../../schema/builtin';
import type { Declaration } from '../safe-resource';
import { asProps, camelCase, DEFAULT_COMPUTED_FIELDS } from '../../providers/attribute-names';
import type { RawReader } from './raw-reader';

export const NOTHING_EMITTED = { attributes: {} };

export function declareRawManifest(reading: RawReader): Declaration {
  const { place } = reading;
  const { manifest: object, ...options } = reading.attributes({ paths: { manifest: [] } });
  return {
    objects: isMap(object) ? [{ object, delivery: 'manifest', place, reporter: place }] : [],
    finish([subject]) {
      const computed = Array.isArray(options.computed_fields)
        ? options.computed_fields.map(String)
        : DEFAULT_COMPUTED_FIELDS;
      if (subject === undefined) return NOTHING_EMITTED;
      checkProviderLimits(subject, toProviderManifest(subject.normalised, subject.kind, subject.context.minor), asProps(options));
      checkRepairs(subject, computed);
      return NOTHING_EMITTED;
    },
  };
}

/** The kind behind `kubernetes_cron_job_v1` or `kubernetes_daemonset`. */
function kindOf({ terraformResourceType }: TerraformResource): ValueMap | undefined {
  const name = terraformResourceType.replace(/^kubernetes_|_v\d\w*$|_/g, '');
  const found = allBuiltinKinds().find(
    ({ kind, served }) => kind.toLowerCase() === name && served.includes(NEWEST_MINOR),
  );
  return found && { apiVersion: found.apiVersion, kind: found.kind };
}

function camelCased(value: Value): Value {
  if (Array.isArray(value)) return value.map(camelCased);
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [camelCase(key), camelCased(item)]));
}

/** Passes on only what is found in these fields of the object, since the rest of it is not there to be checked. */
function onlyIn(fields: readonly string[], reporter: Reporter): Reporter {
  return {
    report: (rule, path, ...rest) => void (fields.includes(String(path[0])) && reporter.report(rule, path, ...rest)),
    unchecked: (path, reason) => reporter.unchecked(path, reason),
  };
}

/** A typed resource: its file modes, its metadata, and all of a ConfigMap. */
export function declareTypedResource(reading: RawReader): Declaration {
  const { place, resource } = reading;
  const attributes = reading.attributes();
  const finish: Declaration['finish'] = () => {
    checkTypedModes(
      camelCased(attributes.spec ?? null),
      mapPaths(place, (path) => ['spec', ...path]),
    );
    return NOTHING_EMITTED;
  };
  const type = kindOf(resource);
  const { metadata: written, data = null, binaryData = null } = asProps(attributes);
  if (type === undefined || !isMap(written)) return { finish };

  // Unlike a manifest, a typed resource has a default namespace and can have its name generated.
  const { generateName, ...metadata } = written;
  if (typeof generateName === 'string') metadata.name ??= `${generateName}${resource.node.addr.slice(-5)}`;
  const isConfigMap = type.kind === 'ConfigMap';
  const object = { ...type, metadata, ...(isConfigMap && { data, binaryData }) };
  const reporter = isConfigMap ? place : onlyIn(['metadata'], place);
  return { objects: [{ object, delivery: 'typed', defaultNamespace: 'default', place, reporter }], finish };
}
