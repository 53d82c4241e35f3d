/**
 * Keeps renders between synths. A render may hold a secret that synth doesn't recognise, so an entry is encrypted with a
 * hash of all its inputs, and named after another. An entry that is damaged or for other inputs then doesn't open either.
 */
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { attempt, CACHE_VARIABLE } from '../../core/cache';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const KEPT_MILLISECONDS = 14 * 24 * 60 * 60 * 1000;
const ENTRY_NAME = /^[\da-f]{64}\.render/;

function entryFor(inputs: string): { file: string; key: Buffer } | undefined {
  const { [CACHE_VARIABLE]: chosen, XDG_CACHE_HOME: home } = process.env;
  if (chosen === 'off') return undefined;
  const folder = chosen || path.join(home || path.join(os.homedir(), '.cache'), 'cdktf-safe-k8s');
  const hash = createHash('sha512').update(inputs).digest();
  return { file: path.join(folder, `${hash.toString('hex', 32)}.render`), key: hash.subarray(0, 32) };
}

export function readCached(inputs: string): string | undefined {
  return attempt(() => {
    const entry = entryFor(inputs);
    if (entry === undefined) return undefined;
    const content = fs.readFileSync(entry.file);
    const decipher = createDecipheriv(CIPHER, entry.key, content.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAuthTag(content.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(content.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  });
}

const pruned = new Set<string>();

function prune(folder: string): void {
  if (pruned.has(folder)) return;
  pruned.add(folder);
  for (const name of fs.readdirSync(folder).filter((each) => ENTRY_NAME.test(each))) {
    const file = path.join(folder, name);
    if (Date.now() - fs.statSync(file).mtimeMs > KEPT_MILLISECONDS) fs.rmSync(file);
  }
}

export function writeCached(inputs: string, text: string): void {
  attempt(() => {
    const entry = entryFor(inputs);
    if (entry === undefined) return;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, entry.key, nonce);
    const content = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    // Another synth sees the whole entry or none.
    const draft = `${entry.file}-${nonce.toString('hex')}`;
    fs.mkdirSync(path.dirname(entry.file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, content, { mode: 0o600 });
    fs.renameSync(draft, entry.file);
    prune(path.dirname(entry.file));
  });
}
