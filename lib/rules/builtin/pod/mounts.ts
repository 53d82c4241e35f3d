/** Volume mounts and devices, and the volumes that they name. */
import { SINCE } from '../../../kubernetes/versions';
import type { Field } from '../../../schema/field';
import { distinctBy, forbidSet, requiredForm } from '../dsl/relations';
import { fields, forbid, form, oneOf, required } from '../dsl/values';
import { conflictingFields } from '../rules';
import { kept } from './gates';
import { PATH_WITHOUT_BACKSTEPS, RELATIVE_PATH } from './paths';
import { type Declared, isOff } from './pod-spec';
import { isDropped } from './volume-set';

const recursionMode = oneOf('Disabled', 'IfPossible', 'Enabled');

function checkRecursiveReadOnly(mount: Field): void {
  const mode = kept(mount.get('recursiveReadOnly'));
  if (mode === undefined) return;
  recursionMode(mode);
  if (mode.text !== 'Enabled' && mode.text !== 'IfPossible') return;
  if (isOff(mount.get('readOnly'))) forbidSet(mode, 'unless readOnly is true');
  if ((mount.get('mountPropagation').text ?? 'None') !== 'None') forbidSet(mode, 'on a mount that propagates');
}

const volumeMount = fields(
  { name: required, mountPath: required, subPath: form(RELATIVE_PATH), subPathExpr: form(RELATIVE_PATH) },
  (mount) => mount.get('subPath').isFilled && forbid(mount.get('subPathExpr'), 'beside subPath'),
  checkRecursiveReadOnly,
);

const volumeDevice = fields({ name: required, devicePath: requiredForm(PATH_WITHOUT_BACKSTEPS) });

/** Whether it is certain that a volume has none of these sources. */
function isNone(volume: Field | undefined, ...sources: string[]): boolean {
  return volume?.schema?.name === 'core.v1.Volume' && sources.every((source) => volume.get(source).isAbsent);
}

const distinctNames = distinctBy('name');

function checkDevices(devices: Field, mounts: readonly Field[], volumes: Declared): void {
  distinctNames(devices);
  const names = new Set(mounts.map((mount) => mount.get('name').text));
  const paths = new Set(mounts.map((mount) => mount.get('mountPath').text));
  for (const device of devices.items) {
    volumeDevice(device);
    const [name, path] = [device.get('name'), device.get('devicePath')];
    if (name.isFilled) volumes.check(name);
    if (names.has(name.text)) forbid(name, 'to a volume that the container also mounts');
    if (paths.has(path.text)) forbid(path, 'to the path of a mount');
    if (isNone(volumes.find(name.text), 'persistentVolumeClaim', 'ephemeral')) {
      const fix = 'name a persistentVolumeClaim or ephemeral volume, or mount this one.';
      name.report(conflictingFields, 'Only a claim can be used as a block device.', fix);
    }
  }
}

function checkEnvFiles(container: Field, volumes: Declared): void {
  for (const variable of container.get('env').items) {
    const name = variable.at('valueFrom', 'fileKeyRef', 'volumeName');
    if (name.isFilled) volumes.check(name);
  }
}

/** Checks what a container takes from its pod's volumes. */
export function checkVolumeUse(container: Field, volumes: Declared): void {
  const mounts = container
    .get('volumeMounts')
    .items.filter((mount) => !isDropped(volumes.find(mount.get('name').text)));
  for (const mount of mounts) {
    volumeMount(mount);
    const [name, propagation] = [mount.get('name'), mount.get('mountPropagation')];
    if (name.isFilled) volumes.check(name);
    if (propagation.text === 'Bidirectional' && isOff(container.at('securityContext', 'privileged'))) {
      const fix = 'set securityContext.privileged, or use HostToContainer.';
      propagation.report(conflictingFields, 'Only a privileged container may propagate mounts both ways.', fix);
    }
  }
  const devices = container.get('volumeDevices');
  if (devices.isFilled) checkDevices(devices, mounts, volumes);
  if (container.context.target.kubernetes >= SINCE.EnvFiles) checkEnvFiles(container, volumes);
}
