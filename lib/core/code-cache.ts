/**
 * Compiling the library takes longer than checking a small stack, so V8's bytecode is kept between synths.
 * It lies beside the code, where whoever can change it can change the code too. scripts/build.ts puts this to use.
 */
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as vm from 'node:vm';
import { attempt, CACHE_VARIABLE } from './cache';

const DIGEST_BYTES = 32;

/** Runs a file as the body of `module`. False where that is left to `require`. */
export function runWithCodeCache(file: string, module: NodeJS.Module, require: NodeJS.Require): boolean {
  // jest runs modules in a context of its own.
  if (process.env[CACHE_VARIABLE] === 'off' || vm.runInThisContext('Object') !== Object) return false;
  const source = attempt(() => fs.readFileSync(file));
  if (source === undefined) return false;

  // V8 checks its own version and flags, but not the bytecode or the text, and stack frames keep the file's old path.
  const digestOf = (code: Buffer): Buffer => createHash('sha256').update(file).update(source).update(code).digest();
  const cacheFile = `${file}.${process.version}-${process.arch}.cache`;
  const kept = attempt(() => fs.readFileSync(cacheFile));
  const isIntact = kept && digestOf(kept.subarray(DIGEST_BYTES)).equals(kept.subarray(0, DIGEST_BYTES));
  const script = new vm.Script(`(function (module, require, __dirname) {${source.toString()}\n})`, {
    filename: file,
    cachedData: isIntact ? kept.subarray(DIGEST_BYTES) : undefined,
  });
  script.runInThisContext()(module, require, path.dirname(file));

  function keep(): void {
    fs.accessSync(path.dirname(file), fs.constants.W_OK);
    const code = script.createCachedData();
    fs.writeFileSync(cacheFile, Buffer.concat([digestOf(code), code]));
  }
  // V8 compiles a function at its first call, so the bytecode is complete only after a whole synth.
  if (!isIntact || script.cachedDataRejected) process.once('exit', (status) => status === 0 && attempt(keep));
  return true;
}
