import { KUBERNETES_RELEASES } from '../cluster/tools';

export function wholeNumber(option: string, text: string): number {
  if (!/^\d+$/.test(text)) throw new Error(`--${option} takes a whole number.`);
  return Number(text);
}

/** The pinned release for `1.N` or `1.N.P`. */
export function releaseFor(version: string): string {
  const release = KUBERNETES_RELEASES.find((each) => `${each}.`.startsWith(`${version}.`));
  if (release === undefined) throw new Error(`--release takes one of ${KUBERNETES_RELEASES.join(', ')}.`);
  return release;
}
