import type { Step } from './trips';

export function shareSettled(steps: readonly Step[]): number {
  return steps.filter(({ failure }) => failure === undefined).length / Math.max(steps.length, 1);
}

export function describeFailure({ kind, edit = 'creation', failure }: Step): string {
  return `${kind}, ${edit}\n  failed at ${failure?.stage}: ${failure?.detail.trim().slice(0, 1200).replace(/\n+/g, '\n    ')}`;
}

function tally(steps: readonly Step[]): string {
  return `${steps.filter(({ failure }) => failure === undefined).length}/${steps.length}`;
}

/** How many creations and edits applied and left an empty plan, by kind, after each failure. */
export function formatReport(steps: readonly Step[]): string {
  const row = (title: string, created: string, edited: string): string =>
    title.padEnd(26) + created.padStart(10) + edited.padStart(10);
  const rowFor = (title: string, some: readonly Step[]): string =>
    row(title, tally(some.filter(({ edit }) => edit === undefined)), tally(some.filter(({ edit }) => edit)));
  const kinds = [...new Set(steps.map(({ kind }) => kind))].sort();
  const ofKind = (kind: string): Step[] => steps.filter((step) => step.kind === kind);
  return [
    ...steps.filter(({ failure }) => failure).map((step) => `${describeFailure(step)}\n`),
    row('applied, with an empty plan', 'created', 'edited'),
    ...kinds.map((kind) => rowFor(kind, ofKind(kind))),
    rowFor('all', steps),
  ].join('\n');
}
