import { once } from '../../../core/once';
import { holdsPrivateKey } from '../../../core/secret-shapes';
import { partsOf, Unknown } from '../../../core/unknown';
import type { Field } from '../../../schema/field';
import { privateKeyInConfigMap } from '../rules';

const crypto = once(() => require('node:crypto') as typeof import('node:crypto'));

const DER_SEQUENCE = 0x30;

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
  if (value instanceof Unknown) return partsOf(value).some((part) => typeof part === 'string' && holdsPrivateKey(part));
  if (typeof value !== 'string') return false;
  if (parent?.name !== 'binaryData') return holdsPrivateKey(value);
  const bytes = Buffer.from(value, 'base64');
  return holdsPrivateKey(bytes.toString('latin1')) || isDerKey(bytes);
}

export function checkPrivateKeys(configMap: Field): void {
  const entries = [...configMap.get('data').entries, ...configMap.get('binaryData').entries];
  for (const entry of entries.filter(entryHoldsKey)) {
    const message = 'This holds a private key, and whoever may view the namespace can read it.';
    entry.report(privateKeyInConfigMap, message, 'move it to a Secret, as with a SecretVolume or a SafeSecret.');
  }
}
