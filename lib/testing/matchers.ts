// The compiler only augments a module that it has loaded. This line leaves no trace in the output.
import type {} from 'expect';
import { isRegExp } from 'node:util/types';
import { assertArgument } from '../core/arguments';
import type { Finding, Severity } from '../core/finding';
import { suggestOneOf } from '../core/suggest';
import { isRecord } from '../core/value';
import { formatReport } from '../report/text';
import { assertStack, checkAfterAspects } from './after-aspects';

/** A finding matches if every member that is given does: text must be equal, and a RegExp must be found in it. */
export interface FindingPattern {
  /** The rule's id, such as `unknown-field`. */
  readonly rule?: string | RegExp;
  /** `'error'` or `'warning'`. */
  readonly severity?: Severity;
  /** The construct's path in the tree. */
  readonly construct?: string | RegExp;
  /** The field, such as `spec.replicas`. */
  readonly path?: string | RegExp;
  /** What the finding says is wrong. */
  readonly message?: string | RegExp;
  /** What the finding says to do. */
  readonly fix?: string | RegExp;
}

/** What {@link matchers} adds to `expect(stack)`. */
export interface SafeMatchers<Result> {
  /** The stack has no error, so it would synthesize. It may have warnings. */
  toBeSafe(): Result;
  /** The stack has a finding of this rule, and at this path if one is given. */
  toHaveFinding(rule: string, path?: string): Result;
  /** The stack has a finding like this one. */
  toHaveFinding(pattern: FindingPattern): Result;
}

/* eslint-disable @typescript-eslint/no-namespace, @typescript-eslint/no-empty-object-type -- how Jest is extended */
declare global {
  namespace jest {
    interface Matchers<R> extends SafeMatchers<R> {}
  }
}

declare module 'expect' {
  interface Matchers<R> extends SafeMatchers<R> {}
}
/* eslint-enable */

/** What a test framework wants from a matcher. */
export interface MatcherResult {
  pass: boolean;
  message(): string;
}

/** The framework's own comparison, which knows matchers such as `expect.stringContaining`. */
export interface MatcherContext {
  equals(actual: unknown, expected: unknown): boolean;
}

function toBeSafe(received: unknown): MatcherResult {
  assertStack(received, 'toBeSafe');
  const { findings } = checkAfterAspects(received);
  const pass = findings.every((finding) => finding.severity !== 'error');
  const report = (): string => formatReport(received.node.id, findings);
  return { pass, message: () => `Expected the stack to have ${pass ? 'an' : 'no'} error.\n\n${report()}` };
}

const MEMBERS = ['rule', 'severity', 'construct', 'path', 'message', 'fix', 'subject', 'source'];

/** After `.not`, a pattern that can match nothing would always pass. */
function assertPattern(wanted: string | FindingPattern, path: string | undefined): void {
  if (typeof wanted === 'string') return;
  assertArgument(
    isRecord(wanted) && path === undefined,
    'toHaveFinding takes a rule and a path, or one pattern',
    wanted,
  );
  const stray = Object.keys(wanted).find((name) => !MEMBERS.includes(name));
  if (stray !== undefined) throw new TypeError(`A finding has no ${stray}: ${suggestOneOf(stray, MEMBERS)}`);
  if (typeof wanted.severity === 'string' && !['error', 'warning'].includes(wanted.severity)) {
    throw new TypeError("A finding's severity is 'error' or 'warning'.");
  }
}

function toHaveFinding(
  this: MatcherContext,
  received: unknown,
  wanted: string | FindingPattern,
  path?: string,
): MatcherResult {
  assertStack(received, 'toHaveFinding');
  assertPattern(wanted, path);
  const members = Object.entries(typeof wanted === 'string' ? { rule: wanted, path } : wanted).filter(
    ([, expected]) => expected !== undefined,
  );
  const { findings } = checkAfterAspects(received);
  const matching = findings.filter((finding) =>
    members.every(([name, expected]) => {
      const actual = finding[name as keyof Finding];
      return isRegExp(expected) ? String(actual).search(expected) !== -1 : this.equals(actual, expected);
    }),
  );
  const pass = matching.length > 0;
  const message = (): string => {
    const described = members.map(
      ([name, expected]) => `${name} ${isRegExp(expected) ? expected : JSON.stringify(expected)}`,
    );
    const report = formatReport(received.node.id, pass ? matching : findings);
    return `Expected ${pass ? 'no' : 'a'} finding${described.length > 0 ? ' with ' : ''}${described.join(', ')}.\n\n${report}`;
  };
  return { pass, message };
}

/** For `expect.extend(matchers)`. Both run the stack's Aspects first. */
export const matchers = {
  /** The stack has no error. */
  toBeSafe,
  /** The stack has a finding of a rule, or one like a pattern. */
  toHaveFinding,
};
