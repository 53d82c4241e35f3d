import { isUtf8 } from 'node:buffer';
import { countBreaks } from './lines';
import { type SourceProblem, unreadableSource } from './problems';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'utf-32';

/** By the byte order mark, or else by the zero bytes beside a first character in ASCII. */
function encodingOf([a, b, c, d]: Uint8Array): Encoding {
  if ((a === 0 && b === 0) || (c === 0 && d === 0 && (b === 0 || b === 0xfe))) return 'utf-32';
  if (b === 0 || (a === 0xff && b === 0xfe)) return 'utf-16le';
  return a === 0 || (a === 0xfe && b === 0xff) ? 'utf-16be' : 'utf-8';
}

function firstInvalidLine(bytes: Uint8Array): number {
  const lenient = Buffer.from(new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes));
  const offset = bytes.findIndex((byte, index) => byte !== lenient[index]);
  return 1 + countBreaks(lenient.toString('latin1', 0, offset === -1 ? undefined : offset));
}

/** The text of a file in UTF-8 or UTF-16, without its byte order mark. */
export function decode(bytes: Uint8Array, file: string): string | SourceProblem {
  const encoding = encodingOf(bytes);
  const refuse = (message: string, line = 1): SourceProblem => ({
    rule: unreadableSource,
    message,
    fix: 'save it as UTF-8 text.',
    source: { file, line },
  });
  if (encoding === 'utf-32') return refuse('This file is binary, or in UTF-32.');
  if (encoding === 'utf-8' && !isUtf8(bytes)) {
    const message = 'This line is not valid UTF-8: the file is binary, or in an older encoding such as Windows-1252.';
    return refuse(message, firstInvalidLine(bytes));
  }
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return refuse('This file starts as UTF-16, but is not valid UTF-16 to its end.');
  }
}
