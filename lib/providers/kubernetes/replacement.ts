import { rewriteEntries, rewriteItems, without } from '../../core/rewrite';
import { isMap, type Value, type ValueMap } from '../../core/value';

const EDITABLE_IN_JOB = [
  'activeDeadlineSeconds',
  'backoffLimit',
  'parallelism',
  'podReplacementPolicy',
  'suspend',
  'ttlSecondsAfterFinished',
];

function fixedInPod(spec: ValueMap): ValueMap {
  const withoutImage = (container: Value): Value => (isMap(container) ? without(container, 'image') : container);
  return rewriteEntries(without(spec, 'activeDeadlineSeconds'), (value, key) =>
    (key === 'containers' || key === 'initContainers') && Array.isArray(value)
      ? rewriteItems(value, withoutImage)
      : value,
  );
}

/**
 * The part of an object that the server won't let an update change, for the kinds that lose nothing by being made
 * anew. What holds data or takes traffic, such as a claim, a Service or a Deployment, is never replaced unasked.
 */
export function immutablePart(object: ValueMap, typeName: string | undefined): Value | undefined {
  const { spec } = object;
  switch (typeName) {
    case 'batch.v1.Job':
      return isMap(spec) ? without(spec, ...EDITABLE_IN_JOB) : spec;
    case 'core.v1.Pod':
      return isMap(spec) ? fixedInPod(spec) : spec;
    case 'core.v1.ConfigMap':
    case 'core.v1.Secret':
      return object.immutable === true ? without(object, 'apiVersion', 'kind', 'metadata', 'immutable') : undefined;
    default:
      return undefined;
  }
}
