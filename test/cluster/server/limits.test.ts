import fc from 'fast-check';
import { setTimeout as sleep } from 'node:timers/promises';
import { useCluster } from '../../support/cluster';
import { namespace } from '../../support/objects';
import { findingsOf } from '../../support/stack';

const cluster = useCluster();
const NAMESPACES = Number(process.env.LIMIT_NAMESPACES ?? 25);
const PODS = 12;

const cpu = fc.constantFrom('100m', '250m', '500m', '1', '2').map((amount) => ({ cpu: amount }));
const some = (keys) => fc.record(Object.fromEntries(keys.map((key) => [key, cpu])), { requiredKeys: [] });
const policies = fc.record({
  range: fc.option(some(['min', 'max', 'default', 'defaultRequest']), { freq: 3 }),
  ratio: fc.constantFrom(undefined, undefined, { cpu: '2' }),
  podMax: fc.option(cpu, { freq: 2 }),
  hard: fc.subarray(['cpu', 'limits.cpu']).map((keys) => Object.fromEntries(keys.map((key) => [key, '2']))),
  pods: fc.array(fc.array(some(['requests', 'limits']), { minLength: 1, maxLength: 2 }), {
    minLength: PODS,
    maxLength: PODS,
  }),
});

test('a pod gets an error exactly where LimitRanges and quotas refuse it', async () => {
  const counts = { taken: 0, refused: 0 };
  const disagreements: object[] = [];
  for (const [index, { range, ratio, podMax, hard, pods }] of fc
    .sample(policies, { seed: 7, numRuns: NAMESPACES })
    .entries()) {
    const name = `limits-${index}`;
    const object = (kind, spec) => ({ apiVersion: 'v1', kind, metadata: { name: 'a', namespace: name }, spec });
    const limits = [
      ...(range ? [{ type: 'Container', ...range, maxLimitRequestRatio: ratio }] : []),
      ...(podMax ? [{ type: 'Pod', max: podMax }] : []),
    ];
    const around = [namespace(name), object('LimitRange', { limits }), object('ResourceQuota', { hard })];
    let isValid = true;
    for (const each of around) isValid &&= (await cluster.api.apply(each)).ok;
    if (!isValid) continue;
    // No controller runs here to fill in the status, which is what admission reads.
    const enforced = { ...hard, configmaps: '0' };
    const status = { hard: enforced, used: Object.fromEntries(Object.keys(enforced).map((key) => [key, '0'])) };
    const path = `/api/v1/namespaces/${name}/resourcequotas/a/status`;
    expect((await cluster.api.request('PATCH', path, { status }, 'application/merge-patch+json')).ok).toBe(true);
    // Admission reads from a cache, which has that status once it refuses a ConfigMap.
    while ((await cluster.api.dryRunCreate(object('ConfigMap', undefined))).status !== 403) await sleep(20);

    for (const amounts of pods) {
      const containers = amounts.map((resources, at) => ({ name: `c${at}`, image: 'app:1', resources }));
      const pod = object('Pod', { containers });
      const { ok, body } = await cluster.api.dryRunCreate(pod);
      const errors = findingsOf([...around, pod]).filter(({ severity }) => severity === 'error');
      counts[ok ? 'taken' : 'refused']++;
      if (ok !== (errors.length === 0)) disagreements.push({ limits, hard, amounts, errors, said: body.message });
    }
  }
  expect(disagreements.map((each) => JSON.stringify(each))).toEqual([]);
  expect(Math.min(counts.taken, counts.refused)).toBeGreaterThan(NAMESPACES);
});
