import { isBase64, own } from '../../core/value';
import type { Field } from '../../schema/field';
import { isLooseDateTime, parseDate, parseLooseDuration } from '../../schema/formats/go-time';
import { parseRequestUri } from '../../schema/formats/go-url';
import { invalidFormat } from '../../schema/rules';
import { CIDR, parseIp } from './ip';

interface Format {
  readonly example: string;
  readonly test: (text: string) => boolean;
}

const matching = (example: string, pattern: RegExp): Format => ({ example, test: (text) => pattern.test(text) });

function uuid(version = '[\\da-f]', variant = '[\\da-f]'): Format {
  const pattern = `^[\\da-f]{8}-?[\\da-f]{4}-?${version}[\\da-f]{3}-?${variant}[\\da-f]{3}-?[\\da-f]{12}$`;
  const example = `123e4567-e89b-${version.length === 1 ? version : 4}2d3-a456-426614174000`;
  return { example, test: (text) => new RegExp(pattern, 'i').test(text) };
}

function isHostname(text: string): boolean {
  const labels = text.split('.');
  if (Buffer.byteLength(text) > 255 || labels.some((label) => Buffer.byteLength(label) > 63)) return false;
  if (labels.length === 1) return /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u.test(text);
  const isLabel = (label: string): boolean => /^(?!-)[-\d\p{S}\p{L}]+(?<!-)$/u.test(label);
  return /^\p{L}{2,}$/u.test(labels.pop() ?? '') && labels.every(isLabel);
}

/** Only a bare address is read closely: one with a display name, quotes or comments passes if it has an `@`. */
function isEmail(text: string): boolean {
  if (/["(<[:]/.test(text)) return text.includes('@');
  const parts = text.replace(/^[ \t]+/, '').split('@');
  const isAtom = (atom: string): boolean => /^[\w!#$%&'*+\-/=?^`{|}~\u0080-\uffff]+$/.test(atom);
  const [local = '', domain = ''] = parts;
  return parts.length === 2 && `${local}.${domain.trim()}`.split('.').every(isAtom);
}

function isMac(text: string): boolean {
  const groups = text.split(text.charAt(text.charAt(4) === '.' ? 4 : 2));
  const width = text.charAt(4) === '.' ? 4 : /[:-]/.test(text.charAt(2)) ? 2 : 0;
  const isGroup = (group: string): boolean => group.length === width && /^[\da-f]+$/i.test(group);
  return [12, 16, 40].includes(groups.length * width) && groups.every(isGroup);
}

/** Whether the weighted digits add up to a multiple of `modulus`. X counts as ten. */
function hasValidChecksum(digits: string, modulus: number, weigh: (digit: number, at: number) => number): boolean {
  return [...digits].reduce((sum, digit, at) => sum + weigh(digit === 'X' ? 10 : Number(digit), at), 0) % modulus === 0;
}

function isIsbn(text: string, lengths: readonly number[]): boolean {
  const digits = text.replace(/[\t\n\f\r -]/g, '');
  if (!lengths.includes(digits.length)) return false;
  if (digits.length === 10) return /^\d{9}[\dX]$/.test(digits) && hasValidChecksum(digits, 11, (n, at) => n * (at + 1));
  return /^\d+$/.test(digits) && hasValidChecksum(digits, 10, (n, at) => (at % 2 === 0 ? n : 3 * n));
}

function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  const doubled = (n: number, at: number): number => ((digits.length - at) % 2 === 1 ? n : n < 5 ? 2 * n : 2 * n - 9);
  return digits.length >= 13 && digits.length <= 19 && hasValidChecksum(digits, 10, doubled);
}

function isRgb(text: string): boolean {
  const channels = /^rgb\((.*)\)$/s.exec(text)?.[1]?.split(',') ?? [];
  return channels.length === 3 && channels.every((each) => /^(0|[1-9]\d*)$/.test(each.trim()) && Number(each) < 256);
}

/** By name without its dashes. The server ignores any other format. */
export const FORMATS = {
  bsonobjectid: matching('507f1f77bcf86cd799439011', /^[\da-f]{24}$/i),
  byte: { example: 'aGVsbG8=', test: (text) => /^[^\r\n]+$/.test(text) && isBase64(text) },
  cidr: { example: '10.0.0.0/8', test: CIDR.test },
  creditcard: { example: '4111 1111 1111 1111', test: isCardNumber },
  date: { example: '2025-01-31', test: (text) => parseDate(text) !== undefined },
  datetime: { example: '2025-01-31T12:00:00Z', test: isLooseDateTime },
  duration: { example: '1h30m', test: (text) => parseLooseDuration(text) !== undefined },
  email: { example: 'team@example.com', test: isEmail },
  hexcolor: matching('#1e90ff', /^#?([\da-f]{3}){1,2}$/i),
  hostname: { example: 'www.example.com', test: isHostname },
  ipv4: { example: '10.0.0.1', test: (text) => text.includes('.') && parseIp(text) !== undefined },
  ipv6: { example: '2001:db8::1', test: (text) => text.includes(':') && isStrictIp(text) },
  isbn: { example: '978-0321751041', test: (text) => isIsbn(text, [10, 13]) },
  isbn10: { example: '0321751043', test: (text) => isIsbn(text, [10]) },
  isbn13: { example: '978-0321751041', test: (text) => isIsbn(text, [13]) },
  mac: { example: '00:00:5e:00:53:01', test: isMac },
  rgbcolor: { example: 'rgb(30, 144, 255)', test: isRgb },
  ssn: matching('000-12-3456', /^\d{3}[- ]\d\d[- ]\d{4}$/),
  uri: { example: 'https://example.com/path', test: (text) => parseRequestUri(text) !== undefined },
  uuid: uuid(),
  uuid3: uuid('3'),
  uuid4: uuid('4', '[89ab]'),
  uuid5: uuid('5', '[89ab]'),
} satisfies Record<string, Format>;

/** Without the leading zeros that `parseIp` lets through. */
export function isStrictIp(text: string): boolean {
  const dotted = text.includes('.') ? text.slice(text.lastIndexOf(':') + 1) : '';
  return parseIp(text) !== undefined && !/(^|\.)0\d/.test(dotted) && !/[\da-f]{5}/i.test(text);
}

export function checkFormat(field: Field, text: string, name: string): void {
  const format = own<Format>(FORMATS, name.replaceAll('-', ''));
  if (format === undefined || format.test(text)) return;
  // What is given as base64 or a URL may well be a credential.
  const shown = name === 'byte' || name === 'uri' ? 'the value' : field.shown;
  field.report(
    invalidFormat,
    `The CRD wants the format ${name}, which ${shown} lacks.`,
    `write it like ${format.example}.`,
  );
}
