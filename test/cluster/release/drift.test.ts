import { SafeManifest } from 'cdktf-safe-k8s';
import { succeeded } from '../../../scripts/cluster/run';
import { useCluster } from '../../support/cluster';
import { deployment } from '../../support/objects';

const cluster = useCluster();
const patch = async ({ kind, metadata }, operation) =>
  succeeded(
    await cluster.plane.kubectl(['patch', kind, metadata.name, '--type=json', '-p', JSON.stringify([operation])]),
  );
const object = (apiVersion, kind, name, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'default' },
  ...rest,
});
const policy = (name, spec) =>
  object('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector: {}, ...spec } });
const program =
  (objects, props = {}) =>
  (stack) =>
    objects.forEach((manifest) => new SafeManifest(stack, manifest.metadata.name, { manifest, ...props }));

// hand-edits.test.ts has conditions that stop a plan in JSON.
test('a field that is empty in the code and set by someone else stops the plan until it is removed or accepted, and never a destroy', async () => {
  const anything = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
  const opened = [
    [policy('ingress', { ingress: [] }), 'spec.ingress', [{}]],
    [policy('egress', { policyTypes: ['Egress'] }), 'spec.egress', [{}]],
    [object('rbac.authorization.k8s.io/v1', 'Role', 'role', { rules: [] }), 'rules', anything],
    [deployment('host', {}, { hostNetwork: false }), 'spec.template.spec.hostNetwork', true],
  ];
  const pointer = (field) => `/${field.replaceAll('.', '/')}`;
  const objects = opened.map(([each]) => each);
  const workspace = cluster.workspace({ hcl: true });
  await workspace.deploy(program(objects));
  for (const [each, field, value] of opened) await patch(each, { op: 'add', path: pointer(field), value });
  const { code, output } = await workspace.plan();
  expect(code).toBe(1);
  for (const [, field] of opened) expect(output.replace(/\s+/g, ' ')).toContain(`Someone has set ${field} in`);

  for (const [each, field] of opened.slice(1)) await patch(each, { op: 'remove', path: pointer(field) });
  workspace.synth((stack) => {
    program(objects.slice(0, 1), { computedFields: ['spec.ingress'] })(stack);
    program(objects.slice(1))(stack);
  });
  expect((await workspace.plan()).code).toBe(2);

  workspace.synth(program(objects));
  succeeded(await workspace.destroy());
});

test('a LoadBalancer keeps its node ports through edits and drift, and a policy gets rules and loses them', async () => {
  const workspace = cluster.workspace();
  const balancer = (ports, spec = {}) =>
    object('v1', 'Service', 'balancer', { spec: { type: 'LoadBalancer', selector: { a: 'b' }, ports, ...spec } });
  const [tcp, udp] = ['TCP', 'UDP'].map((protocol, index) => ({ name: `p${index}`, port: 53 + index, protocol }));
  const livePorts = async () => (await cluster.api.get(balancer([]))).spec.ports;
  const nodePorts = async () => (await livePorts()).map(({ nodePort }) => nodePort);
  const deploy = (ingress, ports, spec = {}) =>
    workspace.deploy(program([policy('edited', { ingress }), balancer(ports, spec)]));

  await deploy([], [tcp, udp]);
  const [first, second] = await nodePorts();
  await patch(balancer([]), { op: 'replace', path: '/spec/ports/1/targetPort', value: 22 });
  expect(await deploy([{}], [{ ...tcp, targetPort: 1 }, udp])).toContain('"22" -> "54"');
  expect(await livePorts()).toMatchObject([
    { nodePort: first, targetPort: 1 },
    { nodePort: second, targetPort: 54 },
  ]);
  await deploy([], [udp, { ...tcp, port: 80 }]);
  expect(await nodePorts()).toEqual([second, first]);
  expect((await cluster.api.get(policy('edited', {}))).spec.ingress).toBeUndefined();

  // With nodePort: 0, it gives a port back where none is allocated.
  await deploy(
    [],
    [udp, tcp].map((port) => ({ ...port, nodePort: 0 })),
    { allocateLoadBalancerNodePorts: false },
  );
  expect(await nodePorts()).toEqual([undefined, undefined]);
});
