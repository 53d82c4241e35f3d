/** The resources of the pod as a whole, against those of its containers. */
import { QUALIFIED_NAME, type TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { amountOf, formatLike, isHugePages } from '../amounts';
import { forbidSet } from '../dsl/relations';
import { invalidResources } from '../rules';
import { kept } from './gates';
import { isInPod } from './pod-spec';
import { isCompute, requirements } from './resources';

type Side = 'requests' | 'limits';

const POD_RESOURCE: TextForm = {
  name: 'a resource of a whole pod',
  advice: 'use cpu, memory or hugepages-<size>, and set the others on containers.',
  test: (name) => isCompute(name) || (isHugePages(name) && QUALIFIED_NAME.test(name)),
};

const checkRequirements = requirements(POD_RESOURCE);
const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);

/** In a Pod, a container's limit stands in for a missing request. */
function amountsOf(container: Field, side: Side): Map<string, bigint> {
  const resources = container.get('resources');
  const own = resources.get(side);
  const defaults = isInPod(container) ? resources.get('limits').entries : [];
  const entries = [...own.entries, ...defaults.filter(({ name = '' }) => own.get(name).value === undefined)];
  return new Map(entries.map((entry) => [entry.name ?? '', amountOf(entry) ?? 0n]));
}

/** The most that the containers need at any one time. What is unknown counts as nothing, so it is a lower bound. */
function totals(spec: Field, side: Side): Map<string, bigint> {
  const [running, peaks] = [new Map<string, bigint>(), new Map<string, bigint>()];
  const start = (container: Field, keepsRunning: boolean): void => {
    for (const [name, amount] of amountsOf(container, side)) {
      const total = (running.get(name) ?? 0n) + amount;
      if (keepsRunning) running.set(name, total);
      peaks.set(name, larger(peaks.get(name) ?? 0n, total));
    }
  };
  for (const init of spec.get('initContainers').items) start(init, init.get('restartPolicy').text === 'Always');
  for (const container of spec.get('containers').items) start(container, true);
  return peaks;
}

function checkCovers(entry: Field, side: Side, needed: bigint | undefined): void {
  const amount = amountOf(entry);
  if (amount === undefined || needed === undefined || needed <= amount) return;
  const message = `The ${side} of the containers add up to ${formatLike(needed, entry)}, which is more than ${entry.shown}.`;
  entry.report(invalidResources, message, 'raise it, or lower those of the containers.');
}

function checkContainerLimits(spec: Field, podLimits: Field): void {
  for (const container of spec.get('containers').items) {
    for (const limit of container.at('resources', 'limits').entries) {
      const podLimit = podLimits.get(limit.name ?? '');
      const [amount, most] = [amountOf(limit), amountOf(podLimit)];
      if (amount === undefined || most === undefined || amount <= most) continue;
      const message = `The limit, ${limit.shown}, is above that of the whole pod, ${podLimit.shown}.`;
      limit.report(invalidResources, message, "lower it, or raise the pod's.");
    }
  }
}

export function checkPodResources(spec: Field): void {
  const resources = spec.has('resources') ? kept(spec.get('resources')) : undefined;
  if (!resources?.isSet) return;
  checkRequirements(resources);
  forbidSet(resources.get('claims'), 'for the pod as a whole');
  const [requests, limits] = [resources.get('requests'), resources.get('limits')];
  const [requested, limited] = [totals(spec, 'requests'), totals(spec, 'limits')];
  for (const request of requests.entries) checkCovers(request, 'requests', requested.get(request.name ?? ''));
  for (const limit of limits.entries) {
    const { name = '' } = limit;
    if (isHugePages(name)) checkCovers(limit, 'limits', limited.get(name));
    // A Pod that makes no request of its own gets that of its containers.
    else if (isInPod(spec) && requests.get(name).isAbsent) checkCovers(limit, 'requests', requested.get(name));
  }
  checkContainerLimits(spec, limits);
}
