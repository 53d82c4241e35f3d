/**
 * A `terraform_data` has an instance for each protected object. `prevent_destroy` holds for an instance that leaves a
 * `for_each`, so a plan fails when the object leaves the program, which it wouldn't on the object's own resource.
 * Each resource depends on that list, so an object is listed before it can exist.
 */
import type { Value } from '../core/value';
import { type Block, expression } from '../terraform/encode/blocks';
import { lifecycle, local } from './blocks';
import { chartsList, memoryOf } from './charts-list';
import type { Consent } from './consent';
import { entryOf, isDecidedAtPlan, keyOf, type Listed, mapOf } from './entries';
import {
  CHARTS_LIST,
  COMPUTED_NAMES_LIST,
  instanceOf,
  listBlocks,
  OWN_LIST,
  PROVIDER_ALIAS,
  OTHER_NAMES_LIST,
} from './lists';
import type { Chain } from './moves';
import { type ChangePlan, type Lifecycle, merge } from './plan';
import type { DeclaredObject } from './protected-objects';
import { type Released, releaseEntries } from './released';
import { aliasesOf, type Resource, type Stack, standsAlone } from './stack';

/** An object in a release is in the list that consent to a release opens, if that release has an entry of its own. */
const isInChartsList = ({ role, resource, entry }: Listed): boolean =>
  role === 'member' && (resource.release?.source === 'chart' || (!standsAlone(resource) && !entry.computed));

/** The state may list an object under its key from before its provider had an alias, or in the other list. */
function formerEntries(listed: readonly Listed[], released: ReadonlySet<string>, { renames }: Stack): Chain[] {
  const keys = new Set(listed.map(({ entry }) => entry.writtenKey));
  const hasComputedKeys = listed.some(({ entry }) => entry.computed);
  return listed.flatMap((object) => {
    const { writtenKey: key, computed } = object.entry;
    if (computed || released.has(key)) return [];
    const list = isInChartsList(object) ? CHARTS_LIST : OWN_LIST;
    const withoutAlias = keyOf({ ...object, alias: '' }, renames);
    const isFree = !keys.has(withoutAlias) && !released.has(withoutAlias) && !hasComputedKeys;
    const wasInOwnList = list === CHARTS_LIST && object.resource.release?.source === 'viaHelm';
    const former = [wasInOwnList && instanceOf(OWN_LIST, key), isFree && instanceOf(list, withoutAlias)];
    return [[...former.filter((each) => each !== false), instanceOf(list, key)]];
  });
}

/** Resources wait for the lists through this local. Otherwise Terraform draws an edge from each to every entry. */
const LISTED = 'safe_k8s_listed';

/**
 * Gives the blocks, and the lists that resources must wait for. Where a fingerprint refers to a resource, waiting
 * for the list could make a cycle. The resources then wait for two lists of the bare keys.
 */
function ownList(listed: readonly Listed[], released: ReadonlySet<string>, consent: Consent): [Block[], string[]] {
  const entries = listed.map(({ entry }) => entry);
  const settings = lifecycle(!consent.isForAll);
  const keysOf = (refersToResource: boolean): Value => {
    const some = entries.filter((entry) => entry.refersToResource === refersToResource);
    const bare = some.map((entry) => ({
      ...entry,
      fingerprint: [],
      ...(entry.hasLateKeys && { computed: undefined }),
    }));
    return mapOf(bare, released);
  };
  const first = listBlocks(COMPUTED_NAMES_LIST, keysOf(true), settings);
  if (!entries.some(({ refersToResource }) => refersToResource)) {
    return [[...first, ...listBlocks(OWN_LIST, mapOf(entries, released), settings)], [OWN_LIST]];
  }
  const lists = [COMPUTED_NAMES_LIST, OTHER_NAMES_LIST];
  const second = listBlocks(OTHER_NAMES_LIST, keysOf(false), settings);
  return [[...first, ...second, ...listBlocks(OWN_LIST, mapOf(entries, released), settings, lists)], lists];
}

/** With `prevent_destroy` of its own, `-replace`, a taint and a destroy with `-target` stop as well. */
function preventDestroyFor(resource: Resource, objects: readonly Listed[], consent: Consent): boolean | undefined {
  if (consent.mayAllow(resource)) return resource.preventDestroy && false;
  const isGuarded = (object: Listed): boolean =>
    object.role !== 'release' && !consent.covers(object) && !isDecidedAtPlan(object);
  return objects.some(isGuarded) || undefined;
}

/** Takes each resource's protected objects, and what the lists let go. */
export function protectionOf(
  stack: Stack,
  objects: ReadonlyMap<Resource, readonly DeclaredObject[]>,
  releasing: readonly Released[],
  consent: Consent,
): ChangePlan {
  const released = new Set(releasing.flatMap(({ keys }) => keys));
  const byResource = [...objects].map(
    ([resource, some]) => [resource, some.map((each) => ({ ...each, entry: entryOf(each, stack.renames) }))] as const,
  );
  const listed = byResource.flatMap(([, some]) => some);
  const inCharts = listed.filter(isInChartsList);
  const [blocks, first] = ownList(
    listed.filter((object) => !isInChartsList(object)),
    released,
    consent,
  );
  const chartsFirst = inCharts.some(({ entry }) => entry.refersToResource) ? [] : [CHARTS_LIST];
  const lifecycles = byResource.map(([resource, some]): [string, Lifecycle] => {
    const ofRelease = resource.release && !standsAlone(resource) ? [...chartsFirst, memoryOf(resource)] : [];
    const preventDestroy = preventDestroyFor(resource, some, consent);
    return [resource.address, { dependsOn: [`local.${LISTED}`, ...ofRelease], preventDestroy }];
  });
  return merge([
    releaseEntries(releasing, first.includes(OTHER_NAMES_LIST) || consent.isInForce),
    { blocks, lifecycles, chains: formerEntries(listed, released, stack) },
    { blocks: objects.size > 0 ? [local(LISTED, expression(first.map((list) => `length(${list})`).join(' + ')))] : [] },
    aliasesOf(stack, 'helm').length > 0 ? chartsList(inCharts, releasing, stack, consent) : {},
    { blocks: [{ type: 'provider', labels: ['terraform'], attributes: { alias: PROVIDER_ALIAS } }] },
  ]);
}
