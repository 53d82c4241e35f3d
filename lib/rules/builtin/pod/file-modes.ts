import { isMap } from '../../../core/value';
import { LARGEST_MODE, meantAsOctal, octalMode, symbolicMode } from '../../../kubernetes/formats/file-mode';
import type { Field } from '../../../schema/field';
import { decimalFileMode, fileMode } from '../rules';

const write = (mode: number): string => `write 0o${mode.toString(8)}, which is ${mode}, for ${symbolicMode(mode)}.`;

export function checkMode(field: Field): void {
  const mode = field.number;
  if (mode === undefined || !Number.isInteger(mode)) return;
  const meant = meantAsOctal(mode);
  if (mode < 0 || mode > LARGEST_MODE) {
    const fix = meant === undefined ? `use permission bits alone: ${write(0o644)}` : write(meant);
    field.report(fileMode, `${mode} is not a file mode: this field takes 0 to 511, which is 0777 in octal.`, fix);
  } else if (meant !== undefined) {
    const message = `The decimal number ${mode} is the mode ${octalMode(mode)}, ${symbolicMode(mode)}.`;
    field.report(decimalFileMode, message, write(meant));
  }
}

const SOURCES = ['configMap', 'secret', 'downwardAPI'];

function checkModesOfSource(source: Field): void {
  checkMode(source.get('defaultMode'));
  for (const item of source.get('items').items) checkMode(item.get('mode'));
}

function checkModesOfVolume(volume: Field): void {
  const projected = volume.get('projected');
  checkModesOfSource(projected);
  for (const holder of [volume, ...projected.get('sources').items]) {
    for (const key of SOURCES) checkModesOfSource(holder.get(key));
  }
}

/** Finds the volumes that a custom resource holds for its pods by their shape, and checks their modes. */
export function checkEmbeddedModes(root: Field): void {
  const { value } = root;
  if (Array.isArray(value)) {
    const holdsVolumes = /volumes$/i.test(root.name ?? '');
    root.items.forEach(holdsVolumes ? checkModesOfVolume : checkEmbeddedModes);
  } else if (isMap(value)) {
    for (const key of Object.keys(value)) {
      const isStatus = key === 'status' && root.parent === undefined;
      if (typeof value[key] === 'object' && !isStatus) checkEmbeddedModes(root.get(key));
    }
  }
}
