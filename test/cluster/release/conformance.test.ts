import { KUBERNETES_RELEASES } from '../../../scripts/cluster/tools';
import { seedObjects } from '../../../scripts/conformance/round-trip';
import { useCluster } from '../../support/cluster';
import { agreedRound, expectTripsToSettle, FIXTURES } from '../../support/conformance';
import { CORPUS, describeWithCorpus } from '../../support/corpus';

describeWithCorpus('the newest server', () => {
  const cluster = useCluster();

  test('agrees with the library on mutants of the corpus', () => agreedRound(cluster, CORPUS, 600));
});

describe('the oldest server', () => {
  const [release] = KUBERNETES_RELEASES;
  const cluster = useCluster({ release });

  test('agrees with the library that targets it', () => agreedRound(cluster, FIXTURES, 1000, release));
});

describe('through Terraform', () => {
  const cluster = useCluster({ controllers: true });

  test('each bundled object is created and edited, and settles as written', () =>
    expectTripsToSettle(cluster, seedObjects().length, 40));
});
