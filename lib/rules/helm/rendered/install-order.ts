/** Helm checks all kinds against the cluster, runs the first hooks, creates the other objects, and runs the last hooks. */
import { valueAt } from '../../../core/value';
import { counterpartIn, influencesOn } from '../../../helm/render/certainty';
import { Influence } from '../../../helm/influences/influence';
import { type ChartObject, crdsIn } from '../../../helm/render/documents';
import type { Hook } from '../../../helm/render/hooks';
import type { Renderer } from '../../../helm/render/renderer';
import { isKind, objectKey } from '../../../kubernetes/identity';
import { conflictingFields } from '../../builtin/rules';
import type { CheckedObject } from '../../checked-object';
import { usesOf } from '../../wiring/references';
import type { RenderFindings } from './findings';
import { installOrder } from './rules';

/** An object that a template prints on an install. */
export interface TemplatedObject {
  readonly checked: CheckedObject;
  /** With its placeholders, to compare with other renders. */
  readonly found: ChartObject;
  readonly file: string;
  readonly hook?: Hook;
  /** For people: `Secret shop/db (templates/secret.yaml)`. */
  readonly label: string;
}

/** No token decides whether the template prints it. */
export const isFreeOfTokens = (renderer: Renderer, { file, found }: TemplatedObject): boolean =>
  (influencesOn(renderer, file, found.object, 'identityInfluences') & Influence.token) === 0;

/** The keys of the objects without which its pods don't start. */
export function keysNeededBy(subject: CheckedObject): string[] {
  return usesOf(subject)
    .filter(
      ({ isOfPod, name, reference: [path] }) =>
        isOfPod && name.parent?.get('optional').isEmpty && !path.startsWith('imagePullSecrets'),
    )
    .map(({ id }) => objectKey(id));
}

const isFirst = ({ hook }: TemplatedObject): boolean => hook?.events.includes('pre-install') ?? false;

/** Helm waits for each Job and Pod among the hooks. It takes hooks by weight, and then by name. */
function checkHookNeeds(waiting: TemplatedObject, all: readonly TemplatedObject[], findings: RenderFindings): void {
  const { weight = 0 } = waiting.hook ?? {};
  const name = String(waiting.checked.identity.name);
  const isBefore = (other: TemplatedObject): boolean =>
    isFirst(other) && ((other.hook?.weight ?? 0) - weight || (String(other.checked.identity.name) > name ? 1 : -1)) < 0;
  for (const key of new Set(keysNeededBy(waiting.checked))) {
    const makers = all.filter(({ checked }) => objectKey(checked.identity) === key);
    const [late] = makers;
    if (late === undefined || makers.some(isBefore)) continue;
    findings.ofChart(
      installOrder,
      `The pre-install hook ${waiting.label} needs ${late.label}, which Helm creates only after that hook has ended. So the install waits until it times out.`,
      'give the hook an object that exists already, or make that object a pre-install hook with a lower helm.sh/hook-weight. ' +
        'If the release is installed, its upgrades work, and you may acknowledge this.',
    );
  }
}

function checkKindsServed(renderer: Renderer, all: readonly TemplatedObject[], findings: RenderFindings): void {
  const existing = [...(renderer.release.crds ?? []), ...crdsIn(renderer.crdsFolder())];
  for (const definer of all) {
    const { group, kind } = definer.found.crd ?? {};
    if (group === undefined || kind === undefined || existing.some((crd) => crd.group === group && crd.kind === kind))
      continue;
    const user = all.find(({ checked, hook }) => hook === undefined && isKind(checked.identity, group, kind));
    // A render that takes the API for served may print what the real one doesn't.
    if (user === undefined || renderer.assumed.some((api) => api.startsWith(`${group}/`))) continue;
    if (![user, definer].every((each) => isFreeOfTokens(renderer, each))) continue;
    findings.ofChart(
      installOrder,
      `The chart's templates hold both ${user.label} and its CRD. Helm looks up each kind before it creates anything, so the first install fails.`,
      "switch the object off in the values and add it to a set with viaHelm, or move the CRD to the chart's crds/ folder.",
    );
  }
}

const expires = ({ checked }: TemplatedObject): boolean =>
  valueAt(checked.object, 'spec', 'ttlSecondsAfterFinished') !== undefined;

/** Whether an upgrade has the object too, under this name. */
function isInEachUpgrade(renderer: Renderer, { file, found }: TemplatedObject): boolean {
  const influences = influencesOn(renderer, file, found.object, 'identityInfluences');
  return (
    influences === 0 ||
    (influences === Influence.upgrade && counterpartIn(renderer.upgrade(), found.object) !== undefined)
  );
}

function checkUpgradable(renderer: Renderer, each: TemplatedObject, findings: RenderFindings): void {
  const { checked, hook, label } = each;
  const staysBehind =
    hook?.runsOn('upgrade') && !hook.policies.some((policy) => /^before-hook-creation$|^hook-succeeded$/.test(policy));
  // With generateName, each run has a name of its own.
  const isNamed = checked.identity.name !== undefined;
  if (staysBehind && isNamed && hook?.runsOn('install') && !expires(each) && isInEachUpgrade(renderer, each)) {
    const message = `Helm creates the hook ${label} on an install and again on an upgrade, and deletes it in between by no policy. So each upgrade fails.`;
    findings.ofChart(
      installOrder,
      message,
      'run it on the install alone, or add before-hook-creation to its helm.sh/hook-delete-policy if it holds no data.',
    );
  }
  if (hook !== undefined || renderer.release.props.forceUpdate !== true) return;
  const isJob = isKind(checked.identity, 'batch', 'Job') && valueAt(checked.object, 'spec', 'manualSelector') !== true;
  const isClaim =
    isKind(checked.identity, '', 'PersistentVolumeClaim') && !valueAt(checked.object, 'spec', 'volumeName');
  if (!(isJob || isClaim) || !isInEachUpgrade(renderer, each)) return;
  const message = `With forceUpdate Helm overwrites ${label}, less the ${isJob ? 'selector' : 'volumeName'} that the cluster gives it. The server refuses that, so each upgrade fails.`;
  findings.atProp(
    conflictingFields,
    'forceUpdate',
    message,
    'leave forceUpdate out.',
    expires(each) ? 'warning' : 'error',
  );
}

export function checkInstallOrder(renderer: Renderer, all: readonly TemplatedObject[], findings: RenderFindings): void {
  const { postrender, takeOwnership } = renderer.release.props;
  for (const each of all) checkUpgradable(renderer, each, findings);
  // What a release takes over is there before it.
  if (postrender || takeOwnership) return;
  checkKindsServed(renderer, all, findings);
  const waiting = all.filter((each) => isFirst(each) && /^(?:Job|Pod)$/.test(each.checked.identity.kind ?? ''));
  for (const each of waiting) {
    if (
      (influencesOn(renderer, each.file, each.found.object, 'influences') & (Influence.token | Influence.cluster)) ===
      0
    )
      checkHookNeeds(each, all, findings);
  }
}
