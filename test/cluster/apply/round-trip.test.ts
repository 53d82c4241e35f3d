import { seedObjects } from '../../../scripts/conformance/round-trip';
import { describeFailure } from '../../../scripts/conformance/round-trip/report';
import { runTrips } from '../../../scripts/conformance/round-trip/trips';
import { useCluster } from '../../support/cluster';

const cluster = useCluster({ controllers: true });

test('each bundled object is created and edited, and settles as written', async () => {
  const objects = seedObjects();
  const options = { objects, examples: objects, minor: 34, seed: 1, edits: 40, width: objects.length };
  const steps = await runTrips(cluster.plane, options);

  expect(steps.filter(({ failure }) => failure).map(describeFailure)).toEqual([]);
  expect(steps).toHaveLength(objects.length + 40);
});
