import { useCluster } from '../../support/cluster';
import { errorsOf } from '../../support/stack';

// A dry run allocates nothing, so these are really created.
const cluster = useCluster();

const service = (spec) => ({ apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }], ...spec } });
const onNodePort = (nodePort, protocol = 'TCP') =>
  service({ type: 'NodePort', ports: [{ port: 80, protocol, nodePort }] });
const byDefault = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', value: 1, globalDefault: true };

test.each([
  ['port', 'already-taken spec.ports[0].nodePort', onNodePort(30080), onNodePort(30080, 'UDP')],
  ['range', 'out-of-range spec.ports[0].nodePort', onNodePort(30081), onNodePort(70000)],
  ['address', 'already-taken spec.clusterIP', service({ clusterIP: '10.96.0.9' }), service({ clusterIP: '10.96.0.9' })],
  ['priority', 'already-taken globalDefault', byDefault, byDefault],
])('%s: the server refuses the second object, as %s says', async (name, error, ...objects) => {
  const [first, second] = objects.map((object, i) => ({ ...object, metadata: { name: `${name}-${i}` } }));
  expect(errorsOf([first, second])).toEqual([error]);
  expect((await cluster.api.apply(first)).ok).toBe(true);
  // The server looks for an earlier default in a cache, which may lag.
  for (let tries = 0; name === 'priority' && tries < 500; tries++) if (!(await cluster.api.dryRun(second)).ok) break;
  expect((await cluster.api.apply(second)).ok).toBe(false);
});
