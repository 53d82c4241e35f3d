import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { formatPath } from '../../lib/core/path';
import type { RuleCase } from './rule-case';

const FOLDER = path.join(__dirname, '../fixtures/manifests');

/** The objects in a file of test/fixtures/manifests. The server takes each of them. */
export const fixturesIn = (file: string) =>
  parseAllDocuments(fs.readFileSync(path.join(FOLDER, file), 'utf8')).map((document) => document.toJS());

export function fixture(file: string, kind: string, name?: string) {
  const found = fixturesIn(file).find((o) => o.kind === kind && (name === undefined || o.metadata.name === name));
  if (found === undefined) throw new Error(`${file} has no ${kind} ${name}`);
  return found;
}

/** `a.b[0][c.d]` as its steps. */
const stepsOf = (text: string) =>
  [...text.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([step, key = step]) => (/^\d+$/.test(key) ? Number(key) : key));

/** A copy with another value at a path, or without one for undefined. */
export function edited(object, at: string, value) {
  const copy = structuredClone(object);
  const steps = stepsOf(at);
  const holder = steps.slice(0, -1).reduce((parent, step) => (parent[step] ??= {}), copy);
  if (value === undefined) Reflect.deleteProperty(holder, steps.at(-1));
  else holder[steps.at(-1)] = value;
  return copy;
}

type Edit = [rule: string, at: string, value: unknown, reportedAt?: string];

/** One case for each edit that spoils a valid object. */
export function spoiled(object, ...edits: Edit[]): RuleCase[] {
  return edits.map(([rule, at, value, reportedAt = at]) => ({
    title: `${object.kind} with ${at} ${value === undefined ? 'left out' : JSON.stringify(value).slice(0, 40)}`,
    rule,
    path: formatPath(stepsOf(reportedAt)),
    refused: edited(object, at, value),
    accepted: object,
  }));
}
