import * as fc from 'fast-check';
import { scheduleFault } from '../../../lib/kubernetes/formats/cron';
import { useCluster } from '../../support/cluster';
import { schedules } from '../../unit/kubernetes/schedules';
import { cronJob } from '../../support/workloads';

const cluster = useCluster();

test('the server takes exactly the schedules in which no fault is found', async () => {
  const samples = [...new Set(fc.sample(schedules, { seed: 1, numRuns: 1500 }))];
  const responses = await Promise.all(samples.map((schedule) => cluster.api.dryRun(cronJob({ schedule }))));
  const taken = samples.filter((_, index) => responses[index].ok);

  expect(samples.filter((schedule) => scheduleFault(schedule) === undefined)).toEqual(taken);
  expect(taken.length / samples.length).toBeGreaterThan(0.25);
  expect(taken.length / samples.length).toBeLessThan(0.75);
});
