import { Release } from '@cdktf/provider-helm/lib/release';
import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { isMap, type ValueMap } from '../../core/value';
import { encodeObjectsRelease, OBJECTS_CHART } from '../../providers/helm/objects-chart';
import { RELEASE_DEFAULTS } from '../../providers/helm/release-values';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { registerSafeResource } from '../../synth/emit/register';
import type { ResourceReader } from '../../synth/read/resource-reader';
import type { SourcedObject } from '../../synth/read/sources';
import type { ResourceInput } from '../../synth/safe-resource';
import { writeBesideStack } from '../../terraform/internals/stack-files';
import { reportUndefinedData } from '../props/unset-secrets';

export interface ObjectsReleaseProps extends TerraformMetaArguments {
  readonly name: string;
  readonly namespace: string;
  /** By an id that is the same from one synth to the next. */
  readonly objects: ReadonlyMap<string, SourcedObject>;
  readonly defaultNamespace?: string;
  readonly origin: ConstructOrigin;
  readonly cluster: string;
  /** Until a CRD is Established. */
  readonly wait: boolean;
}

const CHART_FOLDER = './assets/cdktf-safe-k8s-objects';
const MOST_REVISIONS_KEPT = 10;

/** The Helm release behind viaHelm. */
export class ObjectsRelease extends Release {
  constructor(scope: Construct, id: string, props: ObjectsReleaseProps) {
    const { objects, defaultNamespace, origin, cluster, ...config } = props;
    super(scope, id, { ...config, chart: CHART_FOLDER, maxHistory: MOST_REVISIONS_KEPT });
    registerSafeResource(this, {
      origin,
      cluster,
      objects: () => [...objects.values()].map(({ object }) => object),
      read: (reader) => readObjects(reader, props),
    });
    writeBesideStack(this, CHART_FOLDER, Object.entries(OBJECTS_CHART));
  }
}

function readObjects(reader: ResourceReader, props: ObjectsReleaseProps): ResourceInput {
  const attributes: ValueMap = { ...RELEASE_DEFAULTS, ...reader.attributes() };
  const defaultNamespace = reader.read(props.defaultNamespace);
  const objects = [...props.objects].flatMap(([key, written]) => {
    const origin = reader.originOf(written.origin);
    const object = reader.read(written.object, [], reader.collector.reporterFor(origin));
    reportUndefinedData(written.object, reader.collector.reporterFor(origin));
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
