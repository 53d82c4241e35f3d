import { SafeManifestSet } from 'cdktf-safe-k8s';
import * as path from 'node:path';
import { builtinKind } from '../../../lib/schema/builtin';
import { readOriginals } from '../../../scripts/conformance/inputs';
import { Batch } from '../../../scripts/conformance/round-trip/batch';
import { kubectlDiff } from '../../../scripts/conformance/round-trip/oracle';
import { askServer } from '../../../scripts/conformance/server';
import { asSet } from '../../support/batches';
import { useCluster } from '../../support/cluster';
import { CORPUS, describeWithCorpus } from '../../support/corpus';

/** The examples repeat names, so each gets a namespace to itself, or a name of its own. */
function setApart(object, suffix) {
  const { namespaced = true } = builtinKind(object.apiVersion, object.kind) ?? {};
  const { name } = object.metadata ?? {};
  const own = namespaced ? { namespace: suffix } : { name: object.kind === 'APIService' ? name : `${name}-${suffix}` };
  return { ...object, metadata: { ...object.metadata, ...own } };
}

describeWithCorpus('from an empty cluster, in one apply', () => {
  describe.each([
    ['kube-prometheus', { name: 'monitoring', namespace: 'monitoring' }],
    ['ingress-nginx', undefined],
  ])('%s', (name, viaHelm) => {
    const cluster = useCluster();

    test('applies unchanged, and kubectl finds no difference but the time to live of Jobs', async () => {
      const folder = path.join(CORPUS, name);
      const props = { sources: [{ path: folder }], viaHelm };
      const workspace = cluster.workspace();
      await workspace.deploy((stack) => {
        workspace.keepStateInCluster(stack);
        new SafeManifestSet(stack, name, props);
      });
      const diff = ['diff', '--server-side', '--force-conflicts', '--recursive', '--filename', folder];
      const { stdout, code } = await cluster.plane.kubectl(diff);
      expect(code).toBeLessThan(2);
      const changes = stdout.split('\n').filter((line) => /^[-+] /.test(line) && !line.includes('generation:'));
      expect(changes).toEqual(Array(name === 'ingress-nginx' ? 2 : 0).fill('+  ttlSecondsAfterFinished: 0'));
    });
  });

  describe('kubernetes-examples', () => {
    const cluster = useCluster();

    test('each object that the server takes applies and settles, and kubectl finds no difference', async () => {
      const valid = new Map();
      const allocated = new Set();
      for (const [index, { object }] of readOriginals([path.join(CORPUS, 'kubernetes-examples')]).entries()) {
        const apart = setApart(object, `example-${index}`);
        const claims = JSON.stringify(object).match(/"(nodePort":|clusterIP":")[\d.]+/g) ?? [];
        if (claims.some((claim) => allocated.has(claim)) || (await askServer(cluster.api, apart)).refusal) continue;
        claims.forEach((claim) => allocated.add(claim));
        valid.set(`example-${index}`, apart);
      }
      // Synth refuses the one whose image is a placeholder.
      const [placeholder] = [...valid].find(([, object]) => JSON.stringify(object).includes('<YOUR-CONTAINER>'));
      valid.delete(placeholder);
      const entries = new Map([...valid].map(([id, object]) => [id, asSet([object])]));
      const { failures } = await new Batch(cluster.workspace()).deploy(entries);

      expect(valid.size).toBeGreaterThan(190);
      expect([...failures].map(([id, failure]) => ({ ...failure, object: valid.get(id) }))).toEqual([]);
      expect(await kubectlDiff(cluster.plane, [...valid.values()])).toEqual(new Map());
    });
  });
});
