/** What Terraform and the providers can't carry to the cluster unchanged. */
import type { Reporter } from '../../core/finding';
import { visitLeaves } from '../../core/leaves';
import type { Path } from '../../core/path';
import { Unknown } from '../../core/unknown';
import type { Value } from '../../core/value';
import { numberTooLarge, textNotNfc, unsupportedCharacter } from './rules';

/** One way that values take to the cluster. */
export interface Transport {
  readonly name: string;
  readonly refusedInValue: RegExp;
  readonly refusedInKey: RegExp;
  readonly keepsNonNfc: boolean;
  /** It carries floating-point numbers of any size. */
  readonly keepsHugeFloats: boolean;
  readonly longestKey?: number;
}

const LONE_SURROGATE = /\p{Cs}/u;
const CONTROLS = /[\u007f-\u009f\ufffe\uffff\p{Cs}]/u;

export const MANIFEST_TRANSPORT: Transport = {
  name: 'kubernetes_manifest',
  refusedInValue: CONTROLS,
  refusedInKey: CONTROLS,
  keepsNonNfc: false,
  keepsHugeFloats: false,
};

export const ATTRIBUTE_TRANSPORT: Transport = {
  name: 'Terraform',
  refusedInValue: LONE_SURROGATE,
  refusedInKey: LONE_SURROGATE,
  keepsNonNfc: false,
  keepsHugeFloats: false,
};

export const HELM_TRANSPORT: Transport = {
  name: 'The Helm provider',
  refusedInValue: /[\u007f-\u0084\u0086-\u009f\ufffe\uffff\p{Cs}]/u,
  refusedInKey: CONTROLS,
  keepsNonNfc: true,
  keepsHugeFloats: true,
  // The provider reads the values back as YAML, where a key and its quotes may take 1024 characters.
  longestKey: 1022,
};

const BEYOND_PRINTABLE_ASCII = /[\u007f-\uffff]/;
const AS_A_FILE = 'a file goes byte for byte in a ConfigMapVolume or SecretVolume, or as base64 in binaryData';

function checkText(text: string, path: Path, isKey: boolean, transport: Transport, reporter: Reporter): void {
  if (!BEYOND_PRINTABLE_ASCII.test(text)) return;
  const refused = (isKey ? transport.refusedInKey : transport.refusedInValue).exec(text)?.[0];
  if (refused !== undefined) {
    const what = LONE_SURROGATE.test(refused) ? 'half of a surrogate pair' : 'a control character or noncharacter';
    const message = `${transport.name} can't carry this ${isKey ? 'key' : 'text'}: it holds ${what}, at ${text.indexOf(refused)}.`;
    reporter.report(unsupportedCharacter, path, message, `remove it; ${AS_A_FILE}.`);
  } else if (!transport.keepsNonNfc && text.normalize('NFC') !== text) {
    const message = 'Terraform rewrites all text to Unicode normal form C, which would change this.';
    reporter.report(textNotNfc, path, message, `call .normalize() on it if that does no harm; ${AS_A_FILE}.`);
  }
}

/** The length of a key between its quotes, as Go's JSON encoder writes it. */
function encodedLength(key: string): number {
  return [...JSON.stringify(key).replace(/[<>&\u2028\u2029]/g, '\\u0000')].length - 2;
}

export function checkLeafTransport(
  leaf: Value,
  path: Path,
  isKey: boolean,
  transport: Transport,
  reporter: Reporter,
): void {
  if (typeof leaf === 'string') {
    checkText(leaf, path, isKey, transport, reporter);
    if (isKey && transport.longestKey !== undefined && encodedLength(leaf) > transport.longestKey) {
      const message = `${transport.name} can't carry a key of more than ${transport.longestKey} characters.`;
      reporter.report(unsupportedCharacter, path, message, 'use a shorter key.');
    }
  } else if (leaf instanceof Unknown) {
    for (const part of leaf.parts) if (typeof part === 'string') checkText(part, path, isKey, transport, reporter);
  } else if (typeof leaf === 'bigint' || (typeof leaf === 'number' && !transport.keepsHugeFloats)) {
    if (leaf < 2 ** 63 && leaf >= -(2 ** 63)) return;
    const message = `${transport.name} can't carry an integer that needs more than 64 bits.`;
    reporter.report(numberTooLarge, path, message, 'write it as a string, or use a smaller number.');
  }
}

export function checkTransportLimits(value: Value, transport: Transport, reporter: Reporter): void {
  visitLeaves(value, (leaf, path, isKey) => checkLeafTransport(leaf, path, isKey, transport, reporter));
}
