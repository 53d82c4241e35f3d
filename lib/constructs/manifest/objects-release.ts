import { Release } from '@cdktf/provider-helm/lib/release';
import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { isMap, type ValueMap } from '../../core/value';
import {
  encodeObjectsRelease,
  OBJECTS_CHART,
  OBJECTS_CHART_VERSION,
  OBJECTS_RELEASE,
} from '../../providers/helm/objects-chart';
import { RELEASE_DEFAULTS, TAKEOVER } from '../../providers/helm/release-values';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { registerSafeResource } from '../../synth/emit/register';
import type { ResourceReader } from '../../synth/read/resource-reader';
import type { SourcedObject } from '../../synth/read/sources';
import { adopts, type ResourceInput } from '../../synth/safe-resource';
import { writeBesideStack } from '../../terraform/internals/stack-files';
import { reportUndefinedData } from '../props/unset-secrets';
import { logicalIdBelow } from '../../synth/emit/resource-address';

export interface ObjectsReleaseProps extends TerraformMetaArguments {
  readonly name: string;
  readonly namespace: string;
  /** By an id that is the same from one synth to the next. */
  readonly objects: ReadonlyMap<string, SourcedObject>;
  readonly defaultNamespace?: string;
  readonly origin: ConstructOrigin;
  readonly kubernetesAlias: string;
  /** Until a CRD is Established, and at an uninstall until the objects are gone. */
  readonly wait: boolean;
  readonly adopt?: boolean;
  /** It holds one Namespace or CRD, which must outlast a change of the set's namespace. */
  readonly keepsNamespace: boolean;
}

/** The Helm release behind viaHelm. */
export class ObjectsRelease extends Release {
  constructor(scope: Construct, id: string, props: ObjectsReleaseProps) {
    const { objects, defaultNamespace, origin, kubernetesAlias, adopt, keepsNamespace, ...config } = props;
    super(scope, id, { ...config, ...OBJECTS_RELEASE });
    registerSafeResource(this, {
      origin,
      kubernetesAlias,
      adopt,
      keepsNamespace,
      idsWithoutHelm: () => [...objects.keys()].map((key) => logicalIdBelow(scope, key)),
      read: (reader) => readObjects(reader, props),
    });
    writeBesideStack(this, OBJECTS_RELEASE.chart, Object.entries(OBJECTS_CHART));
  }
}

function readObjects(reader: ResourceReader, props: ObjectsReleaseProps): ResourceInput {
  const takeover = adopts(reader.resource) && { ...TAKEOVER, version: OBJECTS_CHART_VERSION };
  const attributes: ValueMap = { ...RELEASE_DEFAULTS, ...takeover, ...reader.attributes() };
  const defaultNamespace = reader.read(props.defaultNamespace);
  const objects = [...props.objects].flatMap(([key, written]) => {
    const origin = reader.originOf(written.origin);
    const reporter = reader.collector.reporterFor(origin);
    const object = reader.read(written.object, [], reporter);
    reportUndefinedData(written.object, reporter);
    return isMap(object) ? [{ key, object, delivery: 'viaHelm' as const, defaultNamespace, origin }] : [];
  });
  return {
    attributes,
    objects,
    encode: (checked) =>
      encodeObjectsRelease(
        attributes,
        checked.objects.map(({ normalised, context }, index) => ({
          key: objects[index]?.key ?? '',
          object: normalised,
          isSecret: context.confidential,
        })),
      ),
  };
}
