import type { Reporter, Severity } from '../core/finding';
import { parsePath } from '../core/path';
import { Unknown } from '../core/unknown';
import type { ValueMap } from '../core/value';
import { ruleFailed } from '../rules/props/rules';

/** Plain data, in which each token is an opaque object: see {@link RuleContext.isToken}. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type RuleInput = Readonly<Record<string, any>>;

/** What a team's rule is given beside the object. */
export interface RuleContext {
  /** The construct's path in the tree. */
  readonly construct: string;
  /** `path` is in the API server's notation, or a list of keys and positions. */
  report(finding: { path: string | readonly (string | number)[]; message: string; fix: string }): void;
  /** Whether only Terraform will know this value. A rule should pass such a value. */
  isToken(value: unknown): boolean;
}

/** A team's own rule, for {@link Checks.addRule}. */
export interface Rule {
  /** Names it in findings and acknowledgements. */
  readonly id: string;
  /** @defaultValue 'error' */
  readonly severity?: Severity;
  /** Called for each Kubernetes object, as the server will store it. */
  check?(object: RuleInput, context: RuleContext): void;
  /** Called for each Helm release, with its props and its merged `values`, less the sensitive ones. */
  checkRelease?(release: RuleInput, context: RuleContext): void;
}

export function runCustomRules(
  rules: readonly Rule[],
  method: 'check' | 'checkRelease',
  input: ValueMap,
  construct: string,
  reporter: Reporter,
): void {
  for (const rule of rules) {
    const info = { id: rule.id, severity: rule.severity ?? 'error', summary: '' };
    try {
      rule[method]?.(input, {
        construct,
        report: ({ path, message, fix }) =>
          reporter.report(info, typeof path === 'string' ? parsePath(path) : path, message, fix),
        isToken: (value) => value instanceof Unknown,
      });
    } catch (error) {
      const fix = 'correct the rule: any field may be missing, and any value may be a token.';
      reporter.report(ruleFailed, [], `The rule ${rule.id} threw ${String(error)}`, fix);
    }
  }
}
