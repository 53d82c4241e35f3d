import { without } from '../../core/rewrite';
import { isMap, type ValueMap } from '../../core/value';

/** kubectl's copy of the whole object, with a Secret's data. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const REVISION_COUNTERS = ['deployment.kubernetes.io/revision', 'deprecated.daemonset.template.generation'];

/** Leaves out the annotations that `kubectl get -o yaml` brings along, and that nobody wrote. */
export function withoutExportAnnotations(object: ValueMap): ValueMap {
  const { metadata } = object;
  if (!isMap(metadata) || !isMap(metadata.annotations)) return object;
  const isExport = (metadata.uid ?? metadata.resourceVersion) !== undefined;
  const annotations = without(metadata.annotations, LAST_APPLIED, ...(isExport ? REVISION_COUNTERS : []));
  return annotations === metadata.annotations ? object : { ...object, metadata: { ...metadata, annotations } };
}
