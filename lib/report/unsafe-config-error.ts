import type { Finding } from '../core/finding';
import { formatReport } from './text';

/** Thrown by synth when a stack has an error. The message is the whole report. */
export class UnsafeConfigError extends Error {
  /** All findings, warnings too. From `app.synth`, those of every stack. */
  declare readonly findings: readonly Finding[];

  constructor(stackName: string, findings: readonly Finding[], report: string = formatReport(stackName, findings)) {
    super(`${report}\n`);
    // Not enumerable, or Node would print the findings a second time below the report.
    Object.defineProperty(this, 'findings', { value: findings });
  }

  static {
    this.prototype.name = 'UnsafeConfigError';
  }
}
