import { once } from '../../../core/once';
import { partsOf, Unknown } from '../../../core/unknown';
import type { Field } from '../../../schema/field';
import { privateKeyInConfigMap } from '../rules';

const crypto = once(() => require('node:crypto') as typeof import('node:crypto'));

/** With a body, so that a script which looks for the first line, or an example with dots in it, is not one. */
const PRIVATE_KEY = new RegExp(
  [
    String.raw`-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[^]){0,300}?[A-Za-z\d+/]{60}`,
    String.raw`Private-Lines: \d+\s+[A-Za-z\d+/]{40}`,
    String.raw`AGE-SECRET-KEY-1[A-Z\d]{58}`,
  ].join('|'),
);
/** `-----BEGIN` in base64, as a kubeconfig holds it. */
const ENCODED_PEM = /LS0tLS1CRUdJT[A-Za-z\d+/]+/g;
const DER_SEQUENCE = 0x30;

function holdsKey(text: string): boolean {
  const decoded = (text.match(ENCODED_PEM) ?? []).map((encoded) => Buffer.from(encoded, 'base64').toString('latin1'));
  return [text, ...decoded].some((each) => PRIVATE_KEY.test(each));
}

function isDerKey(key: Buffer): boolean {
  return (['pkcs8', 'pkcs1', 'sec1'] as const).some((type) => {
    try {
      return key[0] === DER_SEQUENCE && crypto().createPrivateKey({ key, format: 'der', type }).type === 'private';
    } catch {
      return false;
    }
  });
}

function entryHoldsKey({ value, parent }: Field): boolean {
  if (value instanceof Unknown) return partsOf(value).some((part) => typeof part === 'string' && holdsKey(part));
  if (typeof value !== 'string') return false;
  if (parent?.name !== 'binaryData') return holdsKey(value);
  const bytes = Buffer.from(value, 'base64');
  return holdsKey(bytes.toString('latin1')) || isDerKey(bytes);
}

export function checkPrivateKeys(configMap: Field): void {
  for (const entry of [...configMap.get('data').entries, ...configMap.get('binaryData').entries].filter(
    entryHoldsKey,
  )) {
    const message =
      'This holds a private key. Plans print a ConfigMap, and whoever may view the namespace can read it.';
    entry.report(privateKeyInConfigMap, message, 'move it to a Secret, as with a SecretVolume or a SafeSecret.');
  }
}
