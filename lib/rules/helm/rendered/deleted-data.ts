/** Data that Helm deletes although the program has not changed. Where synth can't be sure, the plan stops instead. */
import type { Path } from '../../../core/path';
import { fingerprint, type Value } from '../../../core/value';
import { counterpartIn } from '../../../helm/render/certainty';
import { findCure, PROBE, settingsWhere } from '../../../helm/render/culprit';
import { isKeptByHelm, objectsOfKind } from '../../../helm/render/documents';
import { hookOf } from '../../../helm/render/hooks';
import type { Renderer } from '../../../helm/render/renderer';
import { isKind, objectKey } from '../../../kubernetes/identity';
import { holdsData } from '../../data-loss/holds-data';
import { dotted } from '../supplied-values';
import type { RenderFindings } from './findings';
import { isFreeOfTokens, keysNeededBy, type TemplatedObject } from './install-order';
import { chartDeletesData } from './rules';

/** Whether the first upgrade deletes an ordinary object. It reads `keep` from the live object, so also from an item of a list. */
export function isDeletedByUpgrade(renderer: Renderer, each: TemplatedObject): boolean {
  const { hook, found } = each;
  if (hook !== undefined || isKeptByHelm({ ...found, isInList: false })) return false;
  const upgrade = renderer.upgrade();
  return (
    upgrade?.documents() !== undefined &&
    counterpartIn(upgrade, found.object) === undefined &&
    isFreeOfTokens(renderer, each)
  );
}

/** When Helm deletes a hook that holds data, if it does. */
function hookDeletion({ checked, hook }: TemplatedObject, all: readonly TemplatedObject[]): string | undefined {
  if (hook === undefined || isKind(checked.identity, 'apiextensions.k8s.io', 'CustomResourceDefinition'))
    return undefined;
  if (hook.policies.includes('hook-succeeded')) {
    const users = all.filter((other) => keysNeededBy(other.checked).includes(objectKey(checked.identity)));
    const isScratch = users.length > 0 && users.every((user) => user.hook !== undefined);
    return isScratch ? undefined : 'as soon as the hooks have run';
  }
  if (!hook.policies.includes('before-hook-creation')) return undefined;
  return hook.runsOn('upgrade')
    ? 'at each upgrade, before it creates it again'
    : 'before each install, a reinstall too, if one of that name exists';
}

/** The values with which the chart makes no hook of the object, as renders with them show. */
function fixForHook(renderer: Renderer, { file, found }: TemplatedObject): string {
  const cureAmong = (keys: RegExp, from: Value, to: Value): Path | undefined =>
    findCure(
      renderer,
      settingsWhere(renderer, (key, value) => keys.test(key) && (value ?? '') === from),
      to,
      (render) => render.outcome === 'rendered' && !objectsOfKind(render, file, found.object.kind).some(hookOf),
    );
  const [hooks, existing] = [cureAmong(/hook/i, true, false), cureAmong(/^existing.*claim/i, '', PROBE)];
  // Helm has not marked a hook as the release's, and so refuses to take it over as an ordinary object.
  const ways = [
    ...(hooks ? [`before the first install, set values${dotted(hooks)} to false.`] : []),
    ...(existing ? [`${hooks ? 'To' : 'to'} keep a claim that exists, name it in values${dotted(existing)}.`] : []),
  ];
  return (
    ways.join(' ') ||
    "look in the chart's values.yaml for a switch for its hooks, or for a way to name an object of your own."
  );
}

export function checkDeletedData(renderer: Renderer, all: readonly TemplatedObject[], findings: RenderFindings): void {
  for (const each of all.filter(({ checked }) => holdsData(checked))) {
    const { checked, hook, label } = each;
    const when = hookDeletion(each, all);
    // Many charts make hooks of custom resources that are only settings.
    const severity =
      checked.kind.origin === 'builtin' || /storage|persistence|volumeClaim/i.test(fingerprint(checked.object.spec))
        ? 'error'
        : 'warning';
    if (when !== undefined) {
      const message = `${label} is a ${hook?.events.join(', ')} hook. Helm deletes it ${when}, with all that it holds, and ignores helm.sh/resource-policy.`;
      findings.ofChart(chartDeletesData, message, fixForHook(renderer, each), severity);
    } else if (isDeletedByUpgrade(renderer, each)) {
      const message = `The chart renders ${label} on an install, and not on an upgrade. So the first edit of the release deletes it, with all that it holds.`;
      const fix =
        'give it the annotation helm.sh/resource-policy: keep, or switch it off in the values and create it yourself.';
      findings.ofChart(chartDeletesData, message, fix, severity);
    }
  }
}
