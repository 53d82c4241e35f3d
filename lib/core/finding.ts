import type { Path } from './path';
import type { Value } from './value';

/** An error would fail or do the wrong thing, and stops synth. A warning is only suspicious. */
export type Severity = 'error' | 'warning';

/** A line of a YAML file or of your code. */
export interface SourceLocation {
  /** The path of your code or YAML. */
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
}

/** One fault, with its place and its fix. */
export interface Finding {
  /** A stable id, such as `unknown-field`. */
  readonly rule: string;
  /** An error stops synth, and a warning is only printed. */
  readonly severity: Severity;
  /** The construct's path in the tree. */
  readonly construct: string;
  /** In the API server's notation: `spec.containers[0].image`. */
  readonly path: string;
  /** What is wrong. */
  readonly message: string;
  /** What to do about it. */
  readonly fix: string;
  /** The line that has the fault, where synth can tell. */
  readonly source?: SourceLocation;
  /** What the construct stands for: `Deployment shop/web`. */
  readonly subject?: string;
  /** It is an error in a raw resource, and counts as a warning only because the audit has no `failOnError`. */
  readonly isAuditError?: true;
}

/** A finding that the user has accepted with `Checks.acknowledge`. */
export interface AcknowledgedFinding extends Finding {
  /** The reason that was given to `acknowledge`. */
  readonly reason: string;
}

/** Something that synth could not check, such as a token's value or a kind with no schema. */
export interface Unchecked {
  /** The construct's path in the tree. */
  readonly construct: string;
  /** The field, or empty for the whole construct. */
  readonly path: string;
  /** Why synth can't check it. */
  readonly reason: string;
}

/** What becomes of an object with a fault where it is created, as Helm and typed resources do. An apply is stricter. */
export type Consequence =
  | 'refused'
  /** The server takes the object, and drops the field. */
  | 'dropped'
  /** The server takes it, and the pod or the program that it is for does not start. */
  | 'broken'
  /** It starts, and may not do what is meant. */
  | 'doubtful'
  /** A team's own rule forbids it, whoever wrote it. */
  | 'forbidden'
  /** It works, and charts are commonly used so. */
  | 'harmless';

/** An entry of the rule catalogue. */
export interface RuleInfo {
  /** Part of the public contract: never renamed. */
  readonly id: string;
  readonly severity: Severity;
  /** What it finds, in a sentence for the rule reference. */
  readonly summary: string;
  /** There is nothing right to emit in spite of it, so it can't be acknowledged. */
  readonly mandatory?: boolean;
  /** One place can break it in several ways, and each is a finding of its own. */
  readonly repeats?: boolean;
  /** @default 'broken' */
  readonly onCreate?: Consequence;
  /** It judges one value or key by itself, so the fault lies where that was written, whatever stands around it. */
  readonly judges?: 'value' | 'key';
  /** It judges what an object holds for another program. */
  readonly isAboutContent?: boolean;
}

export interface ReportOptions {
  /** In place of the rule's own. */
  readonly severity?: Severity;
  /** In place of the rule's own. */
  readonly onCreate?: Consequence;
  /** In place of the line that the path leads to. */
  readonly source?: SourceLocation;
  /** The number or boolean that `PUT_IN_QUOTES` is about, unless it is secret. The fix then shows how it was written. */
  readonly unquoted?: Value;
  /** The apiVersion in which the cluster does serve the kind. */
  readonly servedIn?: string;
}

export const WARNING = { severity: 'warning' } as const;

/** It names no value: YAML's `1.10`, `NO` and `0022` have become 1.1, false and 18 by the time a rule sees them. */
export const PUT_IN_QUOTES = 'put it in quotes.';

/** Takes the findings about one object or release. */
export interface Reporter {
  /** `message` is a sentence. `fix` follows "Fix: ", so it starts in lower case. Neither may hold a secret. */
  report(rule: RuleInfo, path: Path, message: string, fix: string, options?: ReportOptions): void;
  unchecked(path: Path, reason: string): void;
  /** For a rule that gathers several paths into one finding, and must leave out those that the user has accepted. */
  isAcknowledged?(rule: RuleInfo, path: Path): boolean;
}

/** A finding that is made before there is a reporter, as in a constructor or while a file is parsed. */
export interface DeferredFinding extends Pick<ReportOptions, 'severity' | 'source'> {
  readonly rule: RuleInfo;
  readonly path?: Path;
  readonly message: string;
  readonly fix: string;
}

export function reportDeferred(
  reporter: Reporter,
  { rule, path = [], message, fix, severity, source }: DeferredFinding,
): void {
  reporter.report(rule, path, message, fix, { severity, source });
}

export interface ValueLocation extends SourceLocation {
  /** For a number or a boolean in YAML. It may be a secret, so a finding's `source` never has it. */
  readonly scalar?: { readonly text: string; readonly value: Value };
  /** For a line of code: that of the faulty literal in the call. Finding it takes a parser. */
  readonly exactLine?: (rule: RuleInfo) => number | undefined;
}

/** The line on which the value at a path was written, or else its nearest ancestor. */
export type Locator = (path: Path) => ValueLocation | undefined;

/** For reading something again whose findings are reported elsewhere. */
export const SILENT: Reporter = { report: () => undefined, unchecked: () => undefined };

/** A reporter that changes each path before it passes it on. It drops a finding for which `change` gives no path. */
export function mapPaths(reporter: Reporter, change: (path: Path) => Path | undefined): Reporter {
  return {
    report(rule, path, ...rest) {
      const changed = change(path);
      if (changed) reporter.report(rule, changed, ...rest);
    },
    unchecked: (path, reason) => reporter.unchecked(change(path) ?? path, reason),
  };
}

/** A reporter that takes its findings through `report`, and passes on what went unchecked. */
export function withReport(reporter: Reporter, report: Reporter['report']): Reporter {
  return { report, unchecked: (path, reason) => reporter.unchecked(path, reason) };
}

/** A reporter that passes on each finding as a warning, and nothing of what went unchecked. */
export function warningsOnly(reporter: Reporter): Reporter {
  return {
    ...SILENT,
    report: (rule, path, message, fix, options) =>
      reporter.report(rule, path, message, fix, { ...options, ...WARNING }),
  };
}
