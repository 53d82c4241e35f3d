import * as path from 'node:path';
import { NEWEST_RELEASE } from '../../../scripts/cluster/tools';
import { readOriginals } from '../../../scripts/conformance/inputs';
import { LEVELS, runRound } from '../../../scripts/conformance/pod-security/round';
import { useCluster } from '../../support/cluster';

const cluster = useCluster();
const originals = readOriginals([path.join(__dirname, '../../fixtures/manifests')]);
const MUTANTS = 300;

test.each(LEVELS)("the rule agrees with the server's admission at the level %s", async (level) => {
  const tally = await runRound(cluster.api, originals, { level, mutants: MUTANTS, seed: 1, release: NEWEST_RELEASE });
  expect(tally).toMatchObject({ missed: [], falseErrors: [] });
  expect(Math.min(tally.caught, tally.taken)).toBeGreaterThan(MUTANTS / 6);
});
