import { formatPath } from '../../lib/core/path';
import type { Outcome, Result } from './round';

export const FAULTS: readonly Outcome[] = ['exception', 'false error', 'missed'];
const SET_APART: readonly Outcome[] = ['cluster state', 'provider limit', 'overflow'];
const LONGEST_DETAIL = 320;

const having = (results: readonly Result[], outcome: Outcome): Result[] =>
  results.filter((result) => result.outcome === outcome);

function groupBy(results: readonly Result[], keyOf: (result: Result) => string): [string, Result[]][] {
  const groups = new Map<string, Result[]>();
  for (const result of results) {
    const key = keyOf(result);
    if (!groups.get(key)?.push(result)) groups.set(key, [result]);
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/** Of what the server refuses whatever the cluster holds, the part that the library refuses too. */
export function shareCaught(results: readonly Result[]): number {
  const caught = having(results, 'caught').length;
  const refused = caught + having(results, 'missed').length;
  return refused === 0 ? 1 : caught / refused;
}

export function describeResult({ original, change, detail }: Result): string {
  const what = change === undefined ? 'unchanged' : `${formatPath(change.path)}: ${change.description}`;
  return `${original.origin} ${what}\n      ${detail.replace(/\s+/g, ' ').slice(0, LONGEST_DETAIL)}`;
}

function summary(title: string, results: readonly Result[]): string {
  const outcomes: Outcome[] = ['caught', 'taken', ...FAULTS, ...SET_APART];
  const counts = outcomes.map((outcome) => `${outcome} ${having(results, outcome).length}`).join(', ');
  // Rounded down, so that 100% means all.
  const share = (Math.floor(shareCaught(results) * 10_000) / 100).toFixed(2);
  return `${results.length} ${title}: ${share}% caught (${counts})`;
}

function listing(outcome: Outcome, results: readonly Result[], examples: number): string[] {
  if (results.length === 0) return [];
  const kinds = groupBy(results, ({ original }) => String(original.object.kind)).flatMap(([kind, ofKind]) => {
    const fields = groupBy(ofKind, ({ change, original }) =>
      change === undefined ? original.origin : change.path.filter((step) => typeof step === 'string').join('.'),
    );
    const lines = fields
      .slice(0, examples)
      .flatMap(([, alike]) => alike.slice(0, 1).map((first) => `    ${alike.length}× ${describeResult(first)}`));
    return [`  ${kind}: ${ofKind.length}`, ...lines];
  });
  return [`${outcome}: ${results.length}`, ...kinds, ''];
}

/** Lists each outcome but agreement by kind, with an example for up to `examples` fields of a kind, then the totals. */
export function formatReport(results: readonly Result[], examples: number): string {
  const originals = results.filter(({ change }) => change === undefined);
  const mutants = results.filter(({ change }) => change !== undefined);
  return [
    ...SET_APART.flatMap((outcome) => listing(outcome, having(results, outcome), Math.min(examples, 2))),
    ...FAULTS.flatMap((outcome) => listing(outcome, having(results, outcome), examples)),
    summary('originals', originals),
    summary('mutants', mutants),
  ].join('\n');
}
