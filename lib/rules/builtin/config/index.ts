import { DATA_KEY, LARGEST_DATA } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { duplicateItem, invalidFormat, outOfRange, requiredField } from '../../../schema/rules';
import { demand, keysIn } from '../dsl/relations';
import { fields, type TypeChecks } from '../dsl/values';
import { invalidDataKey } from '../rules';
import { checkPrivateKeys } from './private-keys';

const dataKeys = keysIn(DATA_KEY, invalidDataKey);

function bytesOf({ text = '', schema }: Field): number {
  return schema?.format === 'byte' ? Buffer.byteLength(text.replace(/[\r\n]/g, ''), 'base64') : Buffer.byteLength(text);
}

/** Reports at the map that holds the largest value. */
function checkSize(entries: readonly Field[]): void {
  const sized = entries.map((entry) => ({ entry, bytes: bytesOf(entry) }));
  const total = sized.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= LARGEST_DATA) return;
  const { entry } = sized.reduce((a, b) => (b.bytes > a.bytes ? b : a));
  const message = `The values hold ${total} bytes in all, and the server takes ${LARGEST_DATA} (1 MiB).`;
  entry.parent?.report(outOfRange, message, 'split them over several objects, or put large files in an image.');
}

function checkConfigMap(configMap: Field): void {
  const [data, binaryData] = [configMap.get('data'), configMap.get('binaryData')];
  const binaryKeys = new Set(binaryData.entries.map((entry) => entry.name));
  for (const entry of data.entries) {
    if (entry.name === undefined || !binaryKeys.has(entry.name)) continue;
    entry.report(duplicateItem, 'binaryData has this key too.', 'remove one of the two.');
  }
  checkSize([...data.entries, ...binaryData.entries]);
}

/** The entry that counts: one of stringData overrides one of data. */
function secretEntry(secret: Field, key: string): Field {
  const plain = secret.at('stringData', key);
  return plain.value === undefined ? secret.at('data', key) : plain;
}

function checkJsonObject(entry: Field): void {
  const text = entry.textOr('');
  if (text === undefined || entry.value === undefined) return;
  try {
    const parsed: unknown = JSON.parse(entry.schema?.format === 'byte' ? Buffer.from(text, 'base64').toString() : text);
    if (typeof parsed === 'object' && !Array.isArray(parsed)) return;
  } catch {
    // Reported below: the parser's own message quotes the secret.
  }
  entry.report(invalidFormat, 'The value is not a JSON object.', 'use the contents of a Docker config file.');
}

function checkSecretType(secret: Field): void {
  const type = secret.get('type').text;
  const when = `in a Secret of the type ${type}`;
  const lacks = (key: string): boolean => secretEntry(secret, key).value === undefined;
  const need = (key: string, fix = 'add it.'): Field => {
    const entry = secretEntry(secret, key);
    if (lacks(key)) entry.report(requiredField, `This key must be there ${when}.`, fix);
    return entry;
  };
  switch (type) {
    case 'kubernetes.io/service-account-token':
      return demand(secret.at('metadata', 'annotations', 'kubernetes.io/service-account.name'), when);
    case 'kubernetes.io/dockercfg':
      return checkJsonObject(need('.dockercfg'));
    case 'kubernetes.io/dockerconfigjson':
      return checkJsonObject(need('.dockerconfigjson'));
    case 'kubernetes.io/ssh-auth':
      return demand(secretEntry(secret, 'ssh-privatekey'), when);
    case 'kubernetes.io/basic-auth':
      if (lacks('password')) need('username', 'add username, password or both.');
      return;
    case 'kubernetes.io/tls':
      need('tls.crt');
      need('tls.key');
  }
}

function checkSecretSize(secret: Field): void {
  const stringData = secret.get('stringData');
  const stored = secret.get('data').entries.filter(({ key }) => stringData.get(String(key)).value === undefined);
  checkSize([...stored, ...stringData.entries]);
}

export const CONFIG_CHECKS: TypeChecks = {
  'core.v1.ConfigMap': fields({ data: dataKeys, binaryData: dataKeys }, checkConfigMap, checkPrivateKeys),
  'core.v1.Secret': fields({ data: dataKeys, stringData: dataKeys }, checkSecretType, checkSecretSize),
};
