import { Release } from '@cdktf/provider-helm/lib/release';
import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { isMap, type ValueMap } from '../../core/value';
import { OBJECTS_CHART, objectValues, withCheckedBase64 } from '../../providers/helm/objects-chart';
import { RELEASE_DEFAULTS, releaseValues } from '../../providers/helm/release-values';
import { checkViaHelm } from '../../rules/providers/via-helm';
import type { Declaration } from '../../synth/safe-resource';
import { registerSafeResource } from '../../synth/emit/register';
import type { Origin } from '../../check/finding-collector';
import type { ResourceReader } from '../../synth/read/resource-reader';
import type { SourcedObject } from '../../synth/read/sources';
import { writeBesideStack } from '../../terraform/internals/stack-files';

export interface ObjectsReleaseProps extends TerraformMetaArguments {
  readonly name: string;
  readonly namespace: string;
  /** By an id that is the same from one synth to the next. */
  readonly objects: ReadonlyMap<string, SourcedObject>;
  readonly defaultNamespace?: string;
  readonly origin: Origin;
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
      declare: (reading) => declareObjects(reading, props),
    });
    writeBesideStack(this, CHART_FOLDER, Object.entries(OBJECTS_CHART));
  }
}

function declareObjects(reading: ResourceReader, props: ObjectsReleaseProps): Declaration {
  const attributes: ValueMap = { ...RELEASE_DEFAULTS, ...reading.attributes() };
  const defaultNamespace = reading.read(props.defaultNamespace);
  const objects = [...props.objects].flatMap(([key, { object: input, origin }]) => {
    const place = reading.placeOf(origin);
    const object = reading.read(input, [], place);
    return isMap(object) ? [{ key, object, delivery: 'helm' as const, defaultNamespace, place, reporter: place }] : [];
  });
  return {
    objects,
    finish(subjects) {
      checkViaHelm(attributes, subjects, reading.place);
      const layers = subjects.map(({ normalised, context }, index) => ({
        values: objectValues(
          objects[index]?.key ?? '',
          context.confidential ? withCheckedBase64(normalised) : normalised,
        ),
        sensitive: context.confidential,
      }));
      // The chart prints JSON, which shows a float as an integer: only what a float can't hold needs more.
      return { attributes: { ...attributes, ...releaseValues(layers, Number.MAX_SAFE_INTEGER + 1) } };
    },
  };
}
