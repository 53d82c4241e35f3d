type OctalDigit = '0' | '1' | '2' | '3' | '4' | '5' | '6' | '7';
type Permissions = `${'r' | '-'}${'w' | '-'}${'x' | '-'}`;

/** `'0644'` or `'rw-r--r--'`. Never a number: 420, 0o644 and 644 are too easily taken for one another. */
export type FileMode = `0${OctalDigit}${OctalDigit}${OctalDigit}` | `${Permissions}${Permissions}${Permissions}`;

export const LARGEST_MODE = 0o777;

/** The modes that people commonly use. A number that is one of these only in the other base is taken for a mistake. */
const USUAL_MODES = new Set([
  0o400, 0o440, 0o444, 0o500, 0o511, 0o540, 0o544, 0o550, 0o554, 0o555, 0o600, 0o640, 0o644, 0o660, 0o664, 0o666, 0o700,
  0o711, 0o740, 0o744, 0o750, 0o754, 0o755, 0o770, 0o774, 0o775, 0o777,
]);

export function parseFileMode(mode: unknown): number | undefined {
  if (typeof mode !== 'string') return undefined;
  if (/^0[0-7]{3}$/.test(mode)) return parseInt(mode, 8);
  return /^([r-][w-][x-]){3}$/.test(mode) ? parseInt(mode.replace(/[rwx]/g, '1').replace(/-/g, '0'), 2) : undefined;
}

/** `0644` for 420. */
export function octalMode(mode: number): string {
  return `0${mode.toString(8).padStart(3, '0')}`;
}

/** `rw-r--r--` for 420. */
export function symbolicMode(mode: number): string {
  return [...'rwxrwxrwx'].map((letter, index) => (mode & (0o400 >> index) ? letter : '-')).join('');
}

/** The mode that was meant, where a number looks like chmod digits written in decimal: 0o440 for 440. */
export function meantAsOctal(written: number): number | undefined {
  if (!/^[0-7]{3}$/.test(String(written)) || USUAL_MODES.has(written)) return undefined;
  const meant = parseInt(String(written), 8);
  return written > LARGEST_MODE || USUAL_MODES.has(meant) ? meant : undefined;
}

/** The mode that was meant, where octal digits look copied from kubectl's decimal output: 0o644 for `'0420'`. */
export function meantAsDecimal(octalText: string): number | undefined {
  if (!/^\d+$/.test(octalText) || (/^[0-7]+$/.test(octalText) && USUAL_MODES.has(parseInt(octalText, 8)))) {
    return undefined;
  }
  return USUAL_MODES.has(Number(octalText)) ? Number(octalText) : undefined;
}
