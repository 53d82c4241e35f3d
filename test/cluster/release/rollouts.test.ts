import { DataResource, TerraformVariable, Token } from 'cdktf';
import { SafeManifest } from 'cdktf-safe-k8s';
import { useCluster } from '../../support/cluster';
import { deployment } from '../../support/objects';

const cluster = useCluster({ controllers: ['deployment'] });

const COUNTER = {
  DaemonSet: 'deprecated.daemonset.template.generation',
  Deployment: 'deployment.kubernetes.io/revision',
};

test.each(['json', 'hcl'])('an edit to a pod template applies though it bumps an annotation, in %s', async (format) => {
  const workspace = cluster.workspace({ hcl: format === 'hcl' });
  for (const revision of ['1', '2']) {
    const literal = `app:${revision}`;
    const objects = [];
    workspace.variables = { image: literal, notes: { note: 'kept' } };
    await workspace.deploy((stack) => {
      const late = new DataResource(stack, 'late');
      late.addOverride('input', literal);
      const notes = new TerraformVariable(stack, 'notes', { type: 'map(string)' }).value;
      const variants = {
        bare: [literal, undefined],
        variable: [new TerraformVariable(stack, 'image', { type: 'string' }).stringValue, { note: 'kept' }],
        late: [Token.asString(late.interpolationForAttribute('output')), { note: 'kept' }],
        notes: [literal, notes],
      };
      for (const kind of Object.keys(COUNTER)) {
        for (const [variant, [image, annotations]] of Object.entries(variants)) {
          const { metadata, spec } = deployment(`${variant}-${format}`, { image });
          const waits = kind === 'Deployment';
          const manifest = {
            ...{ apiVersion: 'apps/v1', kind, metadata: { ...metadata, annotations } },
            spec: waits ? { ...spec, replicas: 0 } : spec,
          };
          objects.push(manifest);
          new SafeManifest(stack, `${kind}-${variant}`, { manifest, wait: waits ? { rollout: true } : undefined });
        }
      }
    });
    for (const object of objects) {
      const { metadata, spec } = await cluster.api.get(object);
      expect(spec.template.spec.containers[0].image).toBe(literal);
      expect(metadata.annotations).toEqual({
        [COUNTER[object.kind]]: revision,
        ...(object.metadata.annotations && { note: 'kept' }),
      });
    }
  }
});
