import { isBase64 } from '../core/value';

/** What a scalar is to go-yaml v2, which kubectl and Helm use. An integer is a bigint, and a float a number. */
export type Resolved = null | boolean | bigint | number | string;

const spellings = (value: Resolved, ...words: string[]): [string, Resolved][] => words.map((word) => [word, value]);

const WORDS = new Map<string, Resolved>([
  ...spellings(true, 'y', 'Y', 'yes', 'Yes', 'YES', 'true', 'True', 'TRUE', 'on', 'On', 'ON'),
  ...spellings(false, 'n', 'N', 'no', 'No', 'NO', 'false', 'False', 'FALSE', 'off', 'Off', 'OFF'),
  ...spellings(null, '', '~', 'null', 'Null', 'NULL'),
  ...spellings(NaN, '.nan', '.NaN', '.NAN'),
  ...spellings(Infinity, '.inf', '.Inf', '.INF', '+.inf', '+.Inf', '+.INF'),
  ...spellings(-Infinity, '-.inf', '-.Inf', '-.INF'),
]);

// No integer of 64 bits has more digits than these, which keeps BigInt away from huge inputs.
const INTEGER = /^([-+]?)(?:(0x)0*([\da-f]{1,16})|(0b)0*([01]{1,64})|(0o?)0*([0-7]{1,22})|(0|[1-9]\d{0,19}))$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const MISPLACED_UNDERSCORE = /(?<!\d)_|_(?!\d)/;

const INT64_END = 2n ** 63n;

function parseInteger(text: string): bigint | undefined {
  // go-yaml also takes a sign after the prefix of a binary number.
  const match = INTEGER.exec(text.replace(/^0b([-+])/, '$10b'));
  if (match === null) return undefined;
  const [, sign, , hex, , binary, , octal, decimal] = match;
  const size = BigInt(decimal ?? (hex ? `0x${hex}` : binary ? `0b${binary}` : `0o${octal}`));
  if (sign === '-') return size <= INT64_END ? -size : undefined;
  return size < (sign === '+' ? INT64_END : 2n * INT64_END) ? size : undefined;
}

function parseDecimal(text: string): number | undefined {
  const value = FLOAT.test(text) ? Number(text) : NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** The value of a scalar with no quotes and no tag. */
export function resolvePlain(text: string): Resolved {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  if (text.startsWith('.')) return MISPLACED_UNDERSCORE.test(text) ? text : (parseDecimal(digits) ?? text);
  return parseInteger(digits) ?? parseDecimal(digits) ?? text;
}

export const STANDARD_TAG = 'tag:yaml.org,2002:';

/** Undefined where the text does not fit the tag. A tag that go-yaml doesn't know leaves the text as it is. */
export function resolveTagged(tag: string, text: string): Resolved | undefined {
  const value = resolvePlain(text);
  switch (tag.startsWith(STANDARD_TAG) ? tag.slice(STANDARD_TAG.length) : '') {
    case 'null':
      return value === null ? value : undefined;
    case 'bool':
      return typeof value === 'boolean' ? value : undefined;
    case 'int':
      return typeof value === 'bigint' ? value : undefined;
    case 'float':
      return typeof value === 'number' || (typeof value === 'bigint' && value < INT64_END) ? Number(value) : undefined;
    case 'timestamp':
      return /^\d{4}-\d\d?-\d\d?(?:$|[Tt ])/.test(text) ? text : undefined;
    case 'binary':
      return isBase64(text) ? Buffer.from(text, 'base64').toString() : undefined;
    default:
      return text;
  }
}

/** A finite number after its passage through JSON: exact within int64, and a bigint only where it has to be. */
export function numberValue(value: bigint | number): bigint | number {
  const rounded = Number(value);
  // The sum turns -0 into 0.
  if (Math.abs(rounded) <= Number.MAX_SAFE_INTEGER) return rounded + 0;
  if (Math.abs(rounded) > Number(INT64_END)) return rounded;
  const exact = BigInt(String(value));
  return exact >= -INT64_END && exact < INT64_END ? exact : rounded;
}

/** Go's shortest text for a 32-bit float, which is what a float becomes as a key. */
function floatKey(value: number): string {
  const single = Math.fround(value);
  if (Number.isNaN(single)) return '.nan';
  if (!Number.isFinite(single)) return single > 0 ? '.inf' : '-.inf';
  if (Object.is(single, -0)) return '-0';
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const shortest = Number(single.toPrecision(digits));
  const [mantissa, exponent] = shortest.toExponential().split('e');
  const power = Number(exponent);
  if (power >= -4 && power < 6) return String(shortest);
  return `${mantissa}e${power < 0 ? '-' : '+'}${String(Math.abs(power)).padStart(2, '0')}`;
}

/** A scalar as a JSON key, where kubectl can make one of it. */
export function keyText(value: Resolved): string | undefined {
  if (value === null || (typeof value === 'bigint' && value >= INT64_END)) return undefined;
  return typeof value === 'number' ? floatKey(value) : String(value);
}
