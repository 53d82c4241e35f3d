/** Requests and limits of one container, or of the pod as a whole. */
import { isMap, type Value } from '../../../core/value';
import type { TextForm } from '../../../kubernetes/formats/names';
import { parseQuantity } from '../../../kubernetes/formats/quantity';
import type { Field } from '../../../schema/field';
import {
  amountOf,
  canOvercommit,
  CONTAINER_RESOURCE,
  isHugePages,
  isNativeResource,
  nonNegativeQuantity,
  ONE,
  wholeQuantity,
} from '../amounts';
import { keysIn } from '../dsl/relations';
import type { Check } from '../dsl/values';
import { invalidResources } from '../rules';

export const isCompute = (name: string): boolean => name === 'cpu' || name === 'memory';

function isWholePages(name: string, amount: bigint): boolean {
  const size = parseQuantity(name.slice('hugepages-'.length))?.nanos ?? 0n;
  const bytes = ((amount + ONE - 1n) / ONE) * ONE;
  return size > 0n && size % ONE === 0n && bytes % size === 0n;
}

function checkAmount(entry: Field, name: string, amount: bigint): void {
  if (amount < 0n) {
    nonNegativeQuantity(entry);
  } else if (!isNativeResource(name)) {
    wholeQuantity(entry);
  } else if (isHugePages(name) && !isWholePages(name, amount)) {
    const fix = 'name a page size, as in hugepages-2Mi, and ask for a multiple of it.';
    entry.report(invalidResources, `${entry.shown} is not a whole number of ${name}.`, fix);
  }
}

/** Returns the amounts that are known. */
function checkAmounts(list: Field): Map<string, bigint> {
  const amounts = new Map<string, bigint>();
  for (const entry of list.entries) {
    const [{ name }, amount] = [entry, amountOf(entry)];
    if (name === undefined || amount === undefined) continue;
    checkAmount(entry, name, amount);
    amounts.set(name, amount);
  }
  return amounts;
}

function checkRequestsAgainstLimits(requests: Field, limits: Field): void {
  const [requested, limited] = [checkAmounts(requests), checkAmounts(limits)];
  for (const request of requests.entries) {
    const { name } = request;
    if (name === undefined) continue;
    const [amount, most, limit] = [requested.get(name), limited.get(name), limits.get(name)];
    const areKnown = amount !== undefined && most !== undefined;
    if (!canOvercommit(name)) {
      if (limit.value !== undefined && (!areKnown || amount === most)) continue;
      const message = `${name} cannot be overcommitted, so its request needs an equal limit.`;
      request.report(invalidResources, message, 'set both to the same amount, or set only the limit.');
    } else if (areKnown && amount > most) {
      const message = `The request, ${request.shown}, is above the limit, ${limit.shown}.`;
      request.report(invalidResources, message, 'lower the request or raise the limit.');
    }
  }
}

function checkHugePagesHaveCompute(...lists: Field[]): void {
  const entries = lists.flatMap((list) => list.entries);
  const pages = entries.find(({ name = '' }) => isHugePages(name));
  if (pages === undefined || lists.some((list) => list.isUnknown)) return;
  if (entries.some(({ name }) => name === undefined || isCompute(name))) return;
  pages.report(invalidResources, 'Huge pages need cpu or memory beside them.', 'add a request or limit for either.');
}

/** The usual case, in which the checks below would find nothing: cpu and memory, with no request above its limit. */
function isPlainlySound(resources: Value | undefined): boolean {
  if (!isMap(resources)) return false;
  const { requests = {}, limits = {} } = resources;
  if (!isMap(requests) || !isMap(limits)) return false;
  for (const name in { ...requests, ...limits }) {
    const request = parseQuantity(requests[name] ?? 0);
    const limit = limits[name] === undefined ? request : parseQuantity(limits[name]);
    if (!isCompute(name) || !request || !limit || request.nanos < 0n || request.nanos > limit.nanos) return false;
  }
  return true;
}

export function requirements(nameForm: TextForm): Check {
  const checkNames = keysIn(nameForm);
  return (resources) => {
    if (isPlainlySound(resources.value)) return;
    const [requests, limits] = [resources.get('requests'), resources.get('limits')];
    checkNames(requests);
    checkNames(limits);
    checkRequestsAgainstLimits(requests, limits);
    checkHugePagesHaveCompute(limits, requests);
  };
}

/** The overhead of a pod is checked as a container's limits are. */
export function checkOverhead(overhead: Field): void {
  keysIn(CONTAINER_RESOURCE)(overhead);
  checkAmounts(overhead);
  checkHugePagesHaveCompute(overhead);
}
