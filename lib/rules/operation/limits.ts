/** What LimitRanges and ResourceQuotas admit. The server takes a workload, and then refuses its pods. */
import { WARNING } from '../../core/finding';
import { groupBy } from '../../core/group-by';
import { fingerprint } from '../../core/value';
import { describeObject, identify } from '../../kubernetes/identity';
import type { Field } from '../../schema/field';
import { amountOf, formatLike, ONE } from '../builtin/amounts';
import { allContainers, containerLists } from '../builtin/pod/pod-spec';
import { type CheckedObject, rootOf } from '../checked-object';
import { fieldsAt } from '../wiring/fields-at';
import { type ObjectIndex, TERMS } from '../wiring/object-index';
import type { OtherSources } from '../wiring/other-sources';
import type { PodSource } from '../wiring/pods';
import type { ReplicasOf } from './replicas';
import { outsideLimitRange, outsideQuota } from './rules';

const SIDES = ['requests', 'limits'] as const;
type Side = (typeof SIDES)[number];

const ownerOf = ({ root }: Field): string => describeObject(identify(root.value as CheckedObject['object']));

function isAbove(a: Field, b: Field, factor = ONE): boolean {
  const [left, right] = [a, b].map((field) => (field.isSet ? amountOf(field) : undefined));
  return left !== undefined && right !== undefined && left * ONE > right * factor;
}

/** The keys of a LimitRange's item that a container's missing amount comes from, the first that is set. */
const DEFAULTS = { limits: ['default', 'max'], requests: ['defaultRequest', 'default', 'max', 'min'] };

/** The LimitRanges of one namespace. */
class Ranges {
  constructor(private readonly items: readonly Field[]) {}

  ofType(type: string): Field[] {
    return this.items.filter((item) => item.get('type').text === type);
  }

  /** What a container has after admission. Undefined where that depends on which LimitRange comes first. */
  amount(container: Field, side: Side, resource: string): Field | undefined {
    const [own, limit] = [container.at('resources', side, resource), container.at('resources', 'limits', resource)];
    const written = [own, limit].find((field) => !field.isAbsent);
    if (written) return written;
    const [given, another] = this.ofType('Container').flatMap(
      (item) => DEFAULTS[side].map((key) => item.at(key, resource)).find((field) => !field.isAbsent) ?? [],
    );
    return another ? undefined : (given ?? own);
  }

  /** At least this much: what a token hides, and init containers, count as nothing. */
  total(spec: Field, side: Side, resource: string): bigint {
    const amounts = spec.get('containers').items.map((container) => this.amount(container, side, resource));
    return amounts.reduce((sum, field) => sum + ((field && amountOf(field)) ?? 0n), 0n);
  }
}

function checkContainer(container: Field, ranges: Ranges): void {
  const own = fieldsAt(container, 'resources.requests|limits').flatMap(({ entries }) => entries);
  const refuse = (field: Field, what: string, bound: Field, fix: string): void =>
    field.report(outsideLimitRange, `${what} ${bound.shown} of ${ownerOf(bound)}, so the pods would be refused.`, fix);
  for (const field of own) {
    const { name = '' } = field;
    for (const item of ranges.ofType('Container')) {
      const [min, max] = [item.at('min', name), item.at('max', name)];
      if (isAbove(min, field)) refuse(field, `${field.shown} is below the min`, min, 'raise it, or lower the min.');
      if (isAbove(field, max)) refuse(field, `${field.shown} is above the max`, max, 'lower it, or raise the max.');
    }
    const limit = ranges.amount(container, 'limits', name);
    if (limit && limit.root !== field.root && isAbove(field, limit)) {
      refuse(field, `${field.shown} is above the default limit`, limit, `set resources.limits.${name}.`);
    }
  }
  for (const ratio of ranges.ofType('Container').flatMap((item) => item.get('maxLimitRequestRatio').entries)) {
    const [request, limit] = SIDES.map((side) => ranges.amount(container, side, ratio.name ?? ''));
    const factor = amountOf(ratio);
    if (!request || !limit || !factor || !(limit.isAbsent || isAbove(limit, request, factor))) continue;
    const what = `The ${ratio.name} limit is ${limit.isAbsent ? 'missing, and so' : `${limit.shown} for a request of ${request.shown},`} above the maxLimitRequestRatio`;
    refuse(container.get('resources'), what, ratio, 'set a request and a limit that are closer together.');
  }
}

function checkPod({ spec }: PodSource, ranges: Ranges): void {
  for (const container of allContainers(spec)) checkContainer(container, ranges);
  for (const max of ranges.ofType('Pod').flatMap((item) => item.get('max').entries)) {
    const refuse = (what: string, fix: string): void => {
      const message = `${what}, and ${ownerOf(max)} has the max ${max.shown} for a pod, so the pods would be refused.`;
      spec.get('containers').report(outsideLimitRange, message, fix);
    };
    const { name = '' } = max;
    const hasNoLimit = allContainers(spec).every((each) => ranges.amount(each, 'limits', name)?.isAbsent);
    if (name && hasNoLimit && !containerLists(spec).some((list) => list.isUnknown)) {
      refuse(`No container has a ${name} limit`, `set resources.limits.${name}.`);
    }
    for (const side of SIDES) {
      const total = ranges.total(spec, side, name);
      if (total <= (amountOf(max) ?? total)) continue;
      refuse(`The ${name} ${side} add up to ${formatLike(total, max)}`, 'lower them, or raise the max.');
    }
  }
}

/** The size of each claim that an object is or makes. */
function sizesOf(subject: CheckedObject): Field[] {
  const claims = subject.identity.kind === 'StatefulSet' ? 'spec.volumeClaimTemplates[].' : '';
  return fieldsAt(rootOf(subject), `${claims}spec.resources.requests.storage`);
}

/** A claim that is older than the LimitRange stays, so this is no error. */
function checkSize(size: Field, ranges: Ranges): void {
  for (const item of ranges.ofType('PersistentVolumeClaim')) {
    const [min, max] = [item.at('min', 'storage'), item.at('max', 'storage')];
    const what = isAbove(min, size) ? `below the min ${min.shown}` : isAbove(size, max) && `above the max ${max.shown}`;
    if (!what) continue;
    const message = `${size.shown} is ${what} of ${ownerOf(item)}, so a new claim would be refused.`;
    size.report(outsideLimitRange, message, 'change one of the two.', WARNING);
  }
}

/** What one object takes of a quota: `each` for one of its pods or claims, `count` times. */
type Use = readonly [field: Field, each: bigint, count: number];

function checkSum(hard: Field, uses: readonly Use[]): void {
  const most = amountOf(hard);
  if (most === undefined) return;
  let sum = 0n;
  for (const [field, each, count] of uses) {
    sum += each * BigInt(count);
    const isAlone = each > most;
    if (each === 0n || !(isAlone || (count > 0 && sum > most))) continue;
    const needs = `${isAlone ? 'This' : 'With this the namespace'} needs ${formatLike(isAlone ? each : sum, hard)}`;
    const message = `${needs} of ${hard.name}, and ${ownerOf(hard)} allows ${hard.shown} in all.`;
    const isCertain = isAlone && hard.name !== 'requests.storage';
    field.report(outsideQuota, message, 'ask for less, or raise the quota.', isCertain ? {} : WARNING);
    if (!isAlone) return;
  }
}

function checkCounted(hard: Field, amount: Field | undefined, isCertain: boolean): void {
  if (!amount?.isAbsent) return;
  const message = `${ownerOf(hard)} counts ${hard.name}, and so refuses a pod whose container does not state that.`;
  amount.report(outsideQuota, message, 'set it, or add a LimitRange with a default.', isCertain ? {} : WARNING);
}

/** A LimitRange that may not exist, or in which a token hides what an item applies to. */
function isUncertain(range: CheckedObject): boolean {
  const limits = rootOf(range).at('spec', 'limits');
  return range.conditional || limits.isUnknown || limits.items.some((item) => item.get('type').isUnknown);
}

export function checkLimits(index: ObjectIndex, otherSources: OtherSources, replicasOf: ReplicasOf): void {
  const all = index.ofKind('LimitRange', 'ResourceQuota').filter(({ conditional }) => !conditional);
  for (const policies of groupBy(all, ({ identity }) => fingerprint(identity.namespace)).values()) {
    const [first] = policies as [CheckedObject];
    const { namespace } = first.identity;
    const here = (kind: string): CheckedObject[] => index.inNamespace(namespace, kind);
    const specs = policies.map((policy) => rootOf(policy).get('spec'));
    const ranges = new Ranges(specs.flatMap((spec) => spec.get('limits').items));
    // Resources of the pod as a whole take the place of its containers'.
    const pods = index
      .podsByLabel()
      .having(TERMS.namespace(namespace))
      .filter(({ spec }) => spec.get('resources').isAbsent);
    const claims = [...here('PersistentVolumeClaim'), ...here('StatefulSet')];
    const mayHaveDefaults =
      here('LimitRange').some(isUncertain) || otherSources.mayHaveAny(first, 'LimitRange', namespace);
    for (const pod of mayHaveDefaults ? [] : pods) checkPod(pod, ranges);
    for (const size of claims.flatMap(sizesOf)) checkSize(size, ranges);

    const countOf = (subject: CheckedObject): number =>
      /^(Pod|PersistentVolumeClaim)$/.test(subject.identity.kind ?? '') && !subject.conditional
        ? 1
        : (replicasOf(subject)[0] ?? 0);
    // A namespace that the App doesn't show in full may have a LimitRange from elsewhere.
    const isOurs = otherSources.showsAllOf(index.find({ kind: 'Namespace', name: namespace }));
    // To pause a namespace, people set its quota and its workloads' replicas to 0.
    const running = pods.filter(({ subject }) => replicasOf(subject)[1] !== 0);
    const unscoped = specs.filter((spec) => spec.get('scopes').isEmpty && spec.get('scopeSelector').isEmpty);
    for (const hard of unscoped.flatMap((spec) => spec.get('hard').entries)) {
      const [, side = 'requests', resource = ''] = /^(?:(requests|limits)\.)?([\w./-]+)$/.exec(hard.name ?? '') ?? [];
      if (resource === 'storage') {
        const usesOf = (claim: CheckedObject): Use[] =>
          sizesOf(claim).map((size) => [size, amountOf(size) ?? 0n, countOf(claim)]);
        checkSum(hard, claims.flatMap(usesOf));
        continue;
      }
      const uses = running.map(({ subject, spec }): Use => {
        const each = resource === 'pods' ? ONE : ranges.total(spec, side as Side, resource);
        return [spec.get('containers'), each, countOf(subject)];
      });
      checkSum(hard, uses);
      if (mayHaveDefaults || (resource !== 'cpu' && resource !== 'memory')) continue;
      for (const container of pods.flatMap(({ spec }) => allContainers(spec))) {
        checkCounted(hard, ranges.amount(container, side as Side, resource), isOurs);
      }
    }
  }
}
