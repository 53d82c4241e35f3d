import type { IConstruct } from 'constructs';
import type { Finding, Locator, Reporter, ReportOptions, RuleInfo, SourceLocation, Unchecked } from '../core/finding';
import { formatPath, isWithin, type Path } from '../core/path';
import type { CallSite } from '../synth/call-site';
import type { Acknowledgement, SettingsTree } from '../synth/settings';

/** Where something was written. */
export interface Origin {
  /** The construct that findings name: the one that the user made. */
  readonly owner: IConstruct;
  /** Absent for a raw resource, whose making we don't see. */
  readonly callSite?: CallSite;
  /** For what came from a file. */
  readonly locate?: Locator;
}

/** A finding that a construct makes when it is built, and that waits for synth. */
export interface DeferredFinding {
  readonly rule: RuleInfo;
  readonly path?: Path;
  readonly message: string;
  readonly fix: string;
  readonly source?: SourceLocation;
}

interface Entry extends DeferredFinding, ReportOptions {
  readonly path: Path;
  readonly place: ScopedReporter;
}

/** The reporter for one object, release or construct. */
export class ScopedReporter implements Reporter {
  /** What findings here are about, once that has been read. */
  subject?: () => string;
  /** For an audit, which by default only warns. */
  warnOnly = false;

  constructor(
    private readonly ledger: FindingCollector,
    /** The construct whose acknowledgements apply. */
    readonly scope: IConstruct,
    readonly origin: Origin,
  ) {}

  report(rule: RuleInfo, path: Path, message: string, fix: string, options?: ReportOptions): void {
    this.ledger.entries.push({ place: this, rule, path: [...path], message, fix, ...options });
  }

  note({ rule, path = [], message, fix, source }: DeferredFinding): void {
    this.report(rule, path, message, fix, { source });
  }

  unchecked(path: Path, reason: string): void {
    this.ledger.unchecked.push({ construct: this.origin.owner.node.path, path: formatPath(path), reason });
  }
}

/** Collects what the checks of one stack find. */
export class FindingCollector {
  readonly entries: Entry[] = [];
  readonly unchecked: Unchecked[] = [];
  /** The acknowledgements that have matched a finding. */
  readonly used = new Set<Acknowledgement>();

  constructor(private readonly settings: SettingsTree) {}

  place(scope: IConstruct, origin: Origin): ScopedReporter {
    return new ScopedReporter(this, scope, origin);
  }

  /** Takes out what was reported so far: each finding once, and none that is acknowledged. */
  drain(): Finding[] {
    const findings: Finding[] = [];
    const seen = new Map<ScopedReporter, Set<string>>();
    for (const entry of this.entries.splice(0)) {
      const { place, rule, message, fix } = entry;
      const path = formatPath(entry.path);
      const ofPlace = seen.get(place) ?? new Set();
      const wording = path === '' || rule.repeats ? message + fix : '';
      const key = `${rule.id} ${path} ${entry.source?.file}:${entry.source?.line} ${wording}`;
      if (ofPlace.has(key) || this.isAcknowledged(entry, path)) continue;
      seen.set(place, ofPlace.add(key));
      const { owner, locate, callSite } = place.origin;
      const severity = place.warnOnly ? 'warning' : (entry.severity ?? rule.severity);
      const source = entry.source ?? locate?.(entry.path) ?? callSite?.location;
      const subject = place.subject?.();
      const finding = { rule: rule.id, severity, construct: owner.node.path, path, message, fix };
      findings.push({ ...finding, ...(source && { source }), ...(subject && { subject }) });
    }
    return findings;
  }

  private isAcknowledged({ place, rule }: Entry, path: string): boolean {
    if (rule.mandatory) return false;
    const matching = this.settings
      .of(place.scope)
      .acknowledgements.filter(
        (given) => given.rule === rule.id && isWithin(bracketless(path), bracketless(given.path)),
      );
    for (const given of matching) this.used.add(given);
    return matching.length > 0;
  }
}

/** So that `data.a.conf` in an acknowledgement matches `data[a.conf]`. */
function bracketless(path = ''): string {
  return path.replaceAll('[', '.').replaceAll(']', '');
}
