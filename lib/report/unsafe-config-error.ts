import type { Finding } from '../core/finding';
import { formatReport } from './text';

/** Thrown by synth for a stack that has an error. The message is the whole report. */
export class UnsafeConfigError extends Error {
  /** All of the stack's findings, its warnings too. */
  declare readonly findings: readonly Finding[];

  constructor(stackName: string, findings: readonly Finding[]) {
    super(`${formatReport(stackName, findings)}\n`);
    // Not enumerable, or Node would print the findings a second time below the report.
    Object.defineProperty(this, 'findings', { value: findings });
  }

  static {
    this.prototype.name = 'UnsafeConfigError';
  }
}
