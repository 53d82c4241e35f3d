import * as path from 'node:path';
import { KUBERNETES_RELEASES, NEWEST_RELEASE } from '../../../scripts/cluster/tools';
import { readOriginals } from '../../../scripts/conformance/inputs';
import { sampleMutants } from '../../../scripts/conformance/mutants';
import { describeResult, FAULTS } from '../../../scripts/conformance/report';
import { runRound } from '../../../scripts/conformance/round';
import { useCluster } from '../../support/cluster';
import { CORPUS, describeWithCorpus } from '../../support/corpus';
import { edited } from '../../support/fixtures';

const FIXTURES = path.join(__dirname, '../../fixtures/manifests');

async function agreedRound(cluster, folder, mutants, release = NEWEST_RELEASE) {
  const mutate = (valid) => sampleMutants(valid, mutants, 1);
  const results = await runRound(cluster.plane, readOriginals([folder]), { release, mutate });
  expect(results.filter(({ outcome }) => FAULTS.includes(outcome)).map(describeResult)).toEqual([]);
  expect(results.filter(({ change }) => change)).toHaveLength(mutants);
  expect(results.filter(({ change, outcome }) => change && outcome === 'caught').length).toBeGreaterThanOrEqual(
    mutants / 3,
  );
  return results.filter(({ change }) => !change);
}

describe('the newest server', () => {
  const cluster = useCluster();

  test('takes the fixtures, and agrees with the library on their mutants', async () => {
    const originals = await agreedRound(cluster, FIXTURES, 2000);
    expect(originals.filter(({ outcome }) => outcome === 'caught').map(describeResult)).toEqual([]);
  });

  test('agrees on which sources a volume may have beside a flexVolume', async () => {
    const volumes = readOriginals([FIXTURES]).filter(({ object }) => object.kind === 'PersistentVolume');
    const mutate = (valid) =>
      valid.map((original) => ({ original, object: edited(original.object, 'spec.flexVolume', { driver: 'a/b' }) }));
    const results = await runRound(cluster.plane, volumes, { release: NEWEST_RELEASE, mutate });
    expect(new Set(results.slice(volumes.length).map(({ outcome }) => outcome))).toEqual(new Set(['taken', 'caught']));
  });

  describeWithCorpus('the corpus', () => {
    test('each object of kubernetes-examples gets the verdict of the server', async () => {
      const outcomes = (await agreedRound(cluster, path.join(CORPUS, 'kubernetes-examples'), 0)).map((r) => r.outcome);
      expect(outcomes).toEqual(expect.arrayContaining(['taken', 'caught']));
    });

    test('so do its mutants', () => agreedRound(cluster, CORPUS, 600));
  });
});

describe('the oldest server', () => {
  const [release] = KUBERNETES_RELEASES;
  const cluster = useCluster({ release });

  test('agrees with the library that targets it', () => agreedRound(cluster, FIXTURES, 1000, release));
});
