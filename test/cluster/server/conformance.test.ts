import * as path from 'node:path';
import { NEWEST_RELEASE } from '../../../scripts/cluster/tools';
import { readOriginals } from '../../../scripts/conformance/inputs';
import { describeResult } from '../../../scripts/conformance/report';
import { runRound } from '../../../scripts/conformance/round';
import { useCluster } from '../../support/cluster';
import { agreedRound, FIXTURES } from '../../support/conformance';
import { CORPUS, describeWithCorpus } from '../../support/corpus';
import { edited } from '../../support/fixtures';

const cluster = useCluster();

test('the server takes the fixtures, and agrees with the library on their mutants', async () => {
  const originals = await agreedRound(cluster, FIXTURES, 2000);
  expect(originals.filter(({ outcome }) => outcome === 'caught').map(describeResult)).toEqual([]);
});

test('it agrees on which sources a volume may have beside a flexVolume', async () => {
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
});
