/** Each program in test/fixtures/cases/programs says what must become of it. */
import * as lib from 'cdktf-safe-k8s';
import * as fs from 'node:fs';
import { succeeded } from '../../../scripts/cluster/run';
import { casePath } from '../../support/cases';
import { useCluster } from '../../support/cluster';
import { findingsOf } from '../../support/stack';

const programs = fs
  .readdirSync(casePath('programs'))
  .filter((file) => file.endsWith('.js'))
  .map((file) => ({ file, ...jest.requireActual<Record<string, never>>(casePath(`programs/${file}`)) }));
const expecting = (...outcomes) => programs.filter((program) => outcomes.includes(program['expect']));

test('each program expects something that is tested here', () => {
  expect(expecting('refused', 'warned', 'applies', 'keeps-data')).toEqual(programs);
});

test.each(expecting('refused', 'warned'))('$file is $expect', ({ build, expect: outcome, at }) => {
  const findings = findingsOf((stack) => build(stack, lib));
  const ofSeverity = findings.filter(({ severity }) => severity === (outcome === 'refused' ? 'error' : 'warning'));
  expect(ofSeverity.map(({ path, message, fix }) => `${path}: ${message} ${fix}`)).toContainEqual(
    expect.stringContaining(at),
  );
  if (outcome === 'warned') expect(findings).toEqual(ofSeverity);
});

describe('on a cluster', () => {
  const cluster = useCluster({ controllers: true });
  const read = async (object, path) =>
    succeeded(await cluster.plane.kubectl(['get', object, `--output=jsonpath=${path}`])).stdout;

  async function applyBefore({ given = [], before }) {
    for (const definition of given) await cluster.api.installCrd(definition);
    const workspace = cluster.workspace();
    workspace.synth((stack) => before(stack, lib));
    succeeded(await workspace.apply());
    return workspace;
  }

  test.each(expecting('applies'))('$file applies', async (program) => {
    const workspace = await applyBefore(program);
    await workspace.deploy((stack) => program.after(stack, lib));
    const [object, path, value] = program.holds;
    expect(await read(object, path)).toBe(value);
  });

  test.each(expecting('keeps-data'))('$file keeps its data', async (program) => {
    const workspace = await applyBefore(program);
    const identity = () => read(program.keeps, '{.metadata.uid}{.metadata.deletionTimestamp}');
    const before = await identity();
    workspace.synth((stack) => program.after(stack, lib));
    expect((await workspace.apply()).output).toMatch(/Apply complete|allowDeletion/);
    expect(await identity()).toBe(before);
  });
});
