import * as path from 'node:path';
import { NEWEST_RELEASE } from '../../scripts/cluster/tools';
import { readOriginals } from '../../scripts/conformance/inputs';
import { sampleMutants } from '../../scripts/conformance/mutants';
import { describeResult, FAULTS } from '../../scripts/conformance/report';
import { runRound } from '../../scripts/conformance/round';
import { seedObjects } from '../../scripts/conformance/round-trip';
import { describeFailure } from '../../scripts/conformance/round-trip/report';
import { runTrips } from '../../scripts/conformance/round-trip/trips';

export const FIXTURES = path.join(__dirname, '../fixtures/manifests');

/** Expects synth and the server to agree on a folder's objects and their mutants. Gives the results of the objects. */
export async function agreedRound(cluster, folder, mutants, release = NEWEST_RELEASE) {
  const mutate = (valid) => sampleMutants(valid, mutants, 1);
  const results = await runRound(cluster.plane, readOriginals([folder]), { release, mutate });
  expect(results.filter(({ outcome }) => FAULTS.includes(outcome)).map(describeResult)).toEqual([]);
  expect(results.filter(({ change }) => change)).toHaveLength(mutants);
  expect(results.filter(({ change, outcome }) => change && outcome === 'caught').length).toBeGreaterThanOrEqual(
    mutants / 3,
  );
  return results.filter(({ change }) => !change);
}

/** Expects so many of the bundled objects to apply and settle, and then so many random edits of them. */
export async function expectTripsToSettle(cluster, width: number, edits: number) {
  const objects = seedObjects();
  const steps = await runTrips(cluster.plane, { objects, examples: objects, minor: 34, seed: 1, edits, width });

  expect(steps.filter(({ failure }) => failure).map(describeFailure)).toEqual([]);
  expect(steps).toHaveLength(width + edits);
}
