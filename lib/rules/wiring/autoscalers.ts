/** An autoscaler against the workload that it scales. */
import { WARNING } from '../../core/finding';
import { describeObject, groupOf, isKind } from '../../kubernetes/identity';
import { SINCE } from '../../kubernetes/versions';
import { operatedKind } from '../../operators';
import type { Field } from '../../schema/field';
import { type CheckedObject, rootOf } from '../checked-object';
import { fieldsAt } from './fields-at';
import type { ObjectIndex } from './object-index';
import type { OtherSources } from './other-sources';
import { podOf } from './pods';
import { idNamedBy, scaledKind } from './references';
import type { Scaling, Utilization } from './relations';
import { invalidScaleTarget, missingRequest, replicasWithAutoscaler } from './rules';

function checkReplicas(scaler: CheckedObject, target: CheckedObject, [least, most]: (number | undefined)[]): void {
  const { kind } = target;
  const path = kind.origin === 'custom' ? kind.version.replicasPath : ['spec', 'replicas'];
  const replicas = path && rootOf(target).at(...path);
  const count = replicas?.number;
  // An autoscaler leaves a workload with no replicas alone.
  if (!replicas || !count || (count === least && count === most)) return;
  if (target.rendered && !scaler.rendered) {
    const message = `The chart of ${target.construct} sets replicas on this ${target.identity.kind}, so each upgrade would set it back to ${count}.`;
    const fix = "switch on the chart's own autoscaling, or set the value that makes it leave replicas out.";
    return rootOf(scaler).at('spec', 'scaleTargetRef').report(replicasWithAutoscaler, message, fix, WARNING);
  }
  const isOutside = count < (least ?? count) || count > (most ?? count);
  const outcome =
    target.delivery === 'manifest'
      ? 'this number would not hold, and an edit of it would undo the scaling'
      : `each update would set it back to ${count}`;
  const when = isOutside
    ? `would change this at once, as ${count} is outside its range. Then`
    : 'sets this too. Once it has,';
  const message = `${describeObject(scaler.identity)} ${when} ${outcome}.`;
  const isError = isOutside && target.delivery === 'manifest';
  replicas.report(replicasWithAutoscaler, message, 'leave replicas out.', isError ? undefined : WARNING);
}

function utilizationsOf(spec: Field): Utilization[] {
  // With no metrics, and in autoscaling/v1, it is CPU.
  if (spec.get('metrics').isEmpty) return [{ field: spec.get('scaleTargetRef'), resource: 'cpu' }];
  return fieldsAt(spec, 'metrics[].resource|containerResource')
    .filter((metric) => metric.at('target', 'type').text === 'Utilization')
    .map((metric) => ({
      field: metric.get('name'),
      resource: metric.get('name').text,
      container: metric.get('container'),
    }));
}

function scalingOf(scaler: CheckedObject): Scaling | undefined {
  if (!isKind(scaler.identity, 'autoscaling', 'HorizontalPodAutoscaler')) {
    return operatedKind(scaler.identity).scales?.(rootOf(scaler).get('spec'));
  }
  const spec = rootOf(scaler).get('spec');
  const bounds = [spec.get('minReplicas').numberOr(1), spec.get('maxReplicas').number];
  return { bounds, utilizations: utilizationsOf(spec) };
}

/** A limit is also the request, where there is none. */
const mayRequest = (holder: Field, resource: string): boolean =>
  ['requests', 'limits'].some((key) => !holder.at('resources', key, resource).isAbsent);

function checkRequests(utilization: Utilization, target: CheckedObject, hasDefaults: () => boolean): void {
  const { field, resource, container } = utilization;
  const spec = podOf(target)?.spec;
  if (!spec || !resource || container?.isUnknown || mayRequest(spec, resource)) return;
  const sidecars = spec.get('initContainers').items.filter((each) => each.get('restartPolicy').text === 'Always');
  const lacking = [...spec.get('containers').items, ...sidecars]
    .filter((each) => !container?.text || each.get('name').text === container.text)
    .find((each) => !mayRequest(each, resource));
  if (lacking === undefined || hasDefaults()) return;
  const where = `the container ${lacking.get('name').shown} of ${describeObject(target.identity)}`;
  const message = `Utilization is a share of the request, and ${where} requests no ${resource}, so it would not scale on that.`;
  field.report(missingRequest, message, `set resources.requests.${resource} on that container.`);
}

function checkTarget(reference: Field, target: CheckedObject, isOfOperator: boolean): void {
  const { apiVersion, group, kind } = target.identity;
  if (group === 'apps' && kind === 'DaemonSet') {
    reference.get('kind').report(invalidScaleTarget, 'A DaemonSet has one pod on each node.', 'scale a Deployment.');
  }
  const given = reference.get('apiVersion');
  const givenGroup = groupOf(given.text ?? '');
  // KEDA assumes apps/v1, and a newer server refuses an apiVersion with no group itself.
  const mayLackGroup = isOfOperator || given.context.target.kubernetes >= SINCE.autoscalerApiVersionValidated;
  if (givenGroup !== group && !(givenGroup === '' && mayLackGroup)) {
    const message = `The autoscaler would not find a ${kind} in this API group.`;
    given.report(invalidScaleTarget, message, `set it to ${apiVersion}.`);
  }
}

function reportRival(name: Field, target: CheckedObject, rival: CheckedObject): void {
  const message = `${describeObject(rival.identity)} scales ${describeObject(target.identity)} too, and of two autoscalers neither acts.`;
  name.report(invalidScaleTarget, message, 'name another workload, or put all the metrics in one autoscaler.', WARNING);
}

/** Each autoscaler, with the workload of the App that it scales. */
function scalersIn(index: ObjectIndex): (Scaling & { scaler: CheckedObject; target: CheckedObject })[] {
  return index.all.flatMap((scaler) => {
    const scaling = scalingOf(scaler);
    const id = scaling && idNamedBy(rootOf(scaler).at('spec', 'scaleTargetRef', 'name'), scaledKind, scaler);
    const target = id && index.find(id);
    return scaling && target && !scaler.conditional ? { ...scaling, scaler, target } : [];
  });
}

export const boundsByTarget = (index: ObjectIndex): Map<CheckedObject, (number | undefined)[]> =>
  new Map(scalersIn(index).map(({ target, bounds }) => [target, bounds]));

export function checkAutoscalers(index: ObjectIndex, otherSources: OtherSources): void {
  const scalers = new Map<CheckedObject, CheckedObject>();
  for (const { scaler, target, bounds, utilizations } of scalersIn(index)) {
    const reference = rootOf(scaler).at('spec', 'scaleTargetRef');
    const rival = scalers.get(target);
    // KEDA can take over an autoscaler that exists.
    if (rival && rival.identity.kind === scaler.identity.kind) reportRival(reference.get('name'), target, rival);
    scalers.set(target, scaler);
    checkTarget(reference, target, scaler.kind.origin !== 'builtin');
    if (!otherSources.ignoresChanges(target, 'replicas')) checkReplicas(scaler, target, bounds);
    // A LimitRange gives containers default requests.
    const { namespace } = target.identity;
    const hasDefaults = (): boolean =>
      index.inNamespace(namespace, 'LimitRange').length > 0 || otherSources.mayHaveAny(scaler, 'LimitRange', namespace);
    for (const utilization of utilizations) checkRequests(utilization, target, hasDefaults);
  }
}
