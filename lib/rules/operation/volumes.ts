/** A workload against the claims, ConfigMaps and Secrets that its pods use. */
import { WARNING } from '../../core/finding';
import { asName, describeObject } from '../../kubernetes/identity';
import type { Field } from '../../schema/field';
import { type CheckedObject, rootOf } from '../checked-object';
import { fieldsAt } from '../wiring/fields-at';
import type { ObjectIndex } from '../wiring/object-index';
import type { PodSource } from '../wiring/pods';
import { usesOf } from '../wiring/references';
import type { ReplicasOf } from './replicas';
import { missingPodAnnotations, singlePodClaim } from './rules';

/** Whether a rollout waits for a new pod before it stops the only old one. A share of one pod is rounded down. */
function startsNewPodFirst(workload: CheckedObject): boolean {
  const strategy = rootOf(workload).at('spec', 'strategy');
  if (workload.identity.kind !== 'Deployment' || strategy.get('type').textOr('RollingUpdate') !== 'RollingUpdate') {
    return false;
  }
  const [surge, unavailable] = ['maxSurge', 'maxUnavailable'].map((key) => strategy.at('rollingUpdate', key));
  if (surge?.isUnknown || unavailable?.isUnknown || surge?.value === 0 || surge?.value === '0%') return false;
  return !unavailable?.number && unavailable?.text !== '100%';
}

function checkSinglePod(name: Field, workload: CheckedObject, rival: CheckedObject, replicasOf: ReplicasOf): void {
  const [least = 0, most = 0] = replicasOf(workload);
  const report = (but: string, fix: string, options?: typeof WARNING): void =>
    name.report(singlePodClaim, `This claim is ReadWriteOncePod, ${but}.`, fix, options);
  const ownClaims = 'run one replica, or use a StatefulSet with volumeClaimTemplates.';
  if (least > 1) report(`so of ${least} replicas only one would start`, ownClaims);
  else if (rival !== workload) report(`and ${describeObject(rival.identity)} mounts it too`, 'give each its own.');
  else if (most > 1 || workload.identity.kind === 'DaemonSet')
    report('so no second pod would start', ownClaims, WARNING);
  else if (most === 1 && startsNewPodFirst(workload)) {
    report('so a rollout would wait for ever for its new pod', "set strategy: { type: 'Recreate' }.", WARNING);
  }
}

/** The pods of one node can share a ReadWriteOnce claim. */
function checkSingleNode(name: Field, { subject, spec }: PodSource, [least = 0]: ReturnType<ReplicasOf>): void {
  const pins = [
    spec.get('nodeName'),
    spec.at('nodeSelector', 'kubernetes.io/hostname'),
    spec.at('affinity', 'podAffinity'),
  ];
  if (least < 2 || !pins.every((pin) => pin.isEmpty)) return;
  const message = `This claim is ReadWriteOnce, so of the ${least} replicas of the ${subject.identity.kind} only those on one node would start.`;
  name.report(singlePodClaim, message, 'use ReadWriteMany, or a StatefulSet with volumeClaimTemplates.', WARNING);
}

/** Reloader and Wave roll a workload themselves. */
const RELOADED = /reloader\.stakater\.com\/|^wave\.pusher\.com\//;

/** A pod reads its environment only when it starts. Of mounted files, only those of a ConfigMapVolume or SecretVolume count. */
function checkRolls({ subject, template }: PodSource, index: ObjectIndex): void {
  if (!/^(Deployment|StatefulSet|DaemonSet)$/.test(subject.identity.kind ?? '')) return;
  const annotations = template.at('metadata', 'annotations');
  const reported = new Set<CheckedObject>();
  for (const { id, name, reference } of usesOf(subject)) {
    const store = /^(ConfigMap|Secret)$/.test(id.kind ?? '') ? index.find(id) : undefined;
    if (store?.podAnnotation === undefined || store.object.immutable || reported.has(store)) continue;
    const { key, isOfVolume } = store.podAnnotation;
    const isEnv = reference[0].includes('.env');
    if (isEnv ? subject.rendered : !isOfVolume || !reference[0].startsWith('volumes')) continue;
    const all = [...annotations.entries, ...rootOf(subject).at('metadata', 'annotations').entries];
    if (!annotations.get(key).isAbsent || all.some(({ name = '' }) => RELOADED.test(name))) continue;
    // A token under a key of the user's own is likely a checksum.
    if (annotations.entries.some(({ name, isUnknown }) => isUnknown && !name?.startsWith('revision/'))) continue;
    reported.add(store);
    const fix = `put its podAnnotations on the pod template.${isEnv ? '' : ' If the program rereads its files, acknowledge this.'}`;
    const message = `An edit to ${describeObject(store.identity)} would not restart these pods.`;
    name.report(missingPodAnnotations, message, fix);
  }
}

export function checkVolumes(index: ObjectIndex, replicasOf: ReplicasOf): void {
  const users = new Map<CheckedObject, CheckedObject>();
  for (const pod of index.pods()) {
    const { subject, spec } = pod;
    checkRolls(pod, index);
    for (const name of fieldsAt(spec, 'volumes[].persistentVolumeClaim.claimName')) {
      const { namespace } = subject.identity;
      const claim = index.find({ kind: 'PersistentVolumeClaim', namespace, name: asName(name.value) });
      if (claim === undefined) continue;
      const { items } = rootOf(claim).at('spec', 'accessModes');
      const modes = items.map(({ text }) => text).join();
      if (modes === 'ReadWriteOnce') checkSingleNode(name, pod, replicasOf(subject));
      if (modes !== 'ReadWriteOncePod') continue;
      // Jobs take turns, and so may a workload that is scaled to nothing.
      const keepsRunning = Boolean(replicasOf(subject)[0]);
      if (keepsRunning && !users.has(claim)) users.set(claim, subject);
      checkSinglePod(name, subject, (keepsRunning && users.get(claim)) || subject, replicasOf);
    }
  }
}
