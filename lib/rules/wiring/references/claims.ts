/** What the volume controller demands of the PersistentVolume that a claim names. */
import { textsDiffer, unknownsIn } from '../../../core/value';
import { describeObject } from '../../../kubernetes/identity';
import type { Field } from '../../../schema/field';
import { amountOf } from '../../builtin/amounts';
import { rootOf } from '../../checked-object';
import type { Link } from '../relations';
import { volumeMismatch } from '../rules';

function classOf(spec: Field): Field {
  const annotation = spec.root.at('metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class');
  return annotation.isAbsent ? spec.get('storageClassName') : annotation;
}

export function checkBinding({ holder: claim, user, target }: Link): void {
  const volume = rootOf(target).get('spec');
  const refuse = (field: Field, what: string, fix: string): void =>
    field.report(volumeMismatch, `${describeObject(target.identity)} ${what}, so the claim would stay Pending.`, fix);

  const reservation = volume.get('claimRef');
  // A volume and a claim that name each other are bound with no further check.
  if (!reservation.isAbsent) {
    if ((['name', 'namespace'] as const).some((key) => textsDiffer(reservation.get(key).text, user.identity[key]))) {
      refuse(claim.get('volumeName'), 'is reserved for another claim', "correct the volume's claimRef.");
    }
    return;
  }

  const [request, capacity] = [claim.at('resources', 'requests', 'storage'), volume.at('capacity', 'storage')];
  const [wanted, held] = [amountOf(request), amountOf(capacity)];
  if (wanted !== undefined && held !== undefined && wanted > held) {
    refuse(request, `holds only ${capacity.shown}`, 'ask for less, or enlarge the volume.');
  }
  // A claim with no class gets the cluster's default, which may be that of the volume.
  const theirClass = classOf(volume).textOr('');
  if (textsDiffer(classOf(claim).text, theirClass)) {
    refuse(classOf(claim), `has the storage class "${theirClass}"`, 'give both the same storageClassName.');
  }
  const theirMode = volume.get('volumeMode').textOr('Filesystem');
  if (textsDiffer(claim.get('volumeMode').textOr('Filesystem'), theirMode)) {
    refuse(claim.get('volumeMode'), `has the volumeMode ${theirMode}`, 'give both the same volumeMode.');
  }
  const offered = volume.get('accessModes');
  for (const mode of unknownsIn(offered.value).length > 0 ? [] : claim.get('accessModes').items) {
    if (mode.text === undefined || offered.items.some(({ text }) => text === mode.text)) continue;
    refuse(mode, `lacks the access mode ${mode.text}`, 'add it to the volume, or ask for one that the volume has.');
  }
}
