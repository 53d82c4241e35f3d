/** Secrets that can be found again in any output. */
import { createHash } from 'node:crypto';

export const awkward = (word) => `{${word},=\\ "\${x}" %{y} {{ .z }}\n#: ${word}`;
export const WORDS = ['quinceharbour', 'lindenmarrow'];
/** For the routes that take a secret as it is written, which cdk.tf.json then holds. */
export const literalFor = (word) => [...word].reverse().join('');
export const toBase64 = (text) => Buffer.from(text).toString('base64');

/** The word itself, its base64 at each of the three alignments, and the hashes of the whole secret. */
function tracesOf(word) {
  const encoded = ['', 'x', 'xx'].map((pad) => toBase64(pad + word).slice(4, -4));
  const hashes = ['md5', 'sha1', 'sha256'].map((name) => createHash(name).update(awkward(word)).digest('hex'));
  return [word, ...encoded, ...hashes.map((hash) => hash.slice(0, 16))];
}

export const tracesIn = (text, words) => words.flatMap(tracesOf).filter((trace) => text.includes(trace));
