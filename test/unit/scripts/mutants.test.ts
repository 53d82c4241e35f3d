import { formatPath } from '../../../lib/core/path';
import { allMutants, sampleMutants } from '../../../scripts/conformance/mutants';
import { formatReport, shareCaught } from '../../../scripts/conformance/report';
import { pod } from '../../support/workloads';

const original = { object: pod({ hostPID: true, priority: 5 }), origin: 'pod.yaml:1' };
const draw = (seed, count = 100) => sampleMutants([original], count, seed).map(({ object }) => JSON.stringify(object));

test('a seed decides the mutants', () => {
  expect(draw(1)).toHaveLength(100);
  expect(draw(1)).toEqual(draw(1));
  expect(draw(1)).not.toEqual(draw(2));
});

test('a draw ends when the inputs are used up', () => {
  expect(draw(1, 2000).length).toBeLessThanOrEqual(allMutants([original]).length);
  expect(sampleMutants([], 10, 1)).toEqual([]);
});

test('each mutant differs from its original, which stays as it was', () => {
  for (const { object } of allMutants([original])) expect(object).not.toEqual(original.object);
  expect(original.object).toEqual(pod({ hostPID: true, priority: 5 }));
});

test('an exhaustive run can be kept to some fields', () => {
  const paths = allMutants([original], /image$/).map(({ change }) => formatPath(change.path));
  expect([...new Set(paths)]).toEqual(['spec.containers[0].image']);
});

test('what is set apart is shown, and counts neither as caught nor as missed', () => {
  const outcomes = ['caught', 'caught', 'missed', 'taken', 'cluster state', 'provider limit'];
  const results = sampleMutants([original], 6, 1).map((trial, i) => ({
    ...trial,
    outcome: outcomes[i],
    detail: 'why',
  }));
  expect(shareCaught(results)).toBe(2 / 3);
  expect(formatReport(results, 1)).toMatch(
    /^cluster state: 1$.*^provider limit: 1$.*^missed: 1$.*6 mutants: 66\.66%/ms,
  );
});
