import { askServer } from '../../../scripts/conformance/server';
import { DEFINITIONS } from '../../unit/rules/crds/definitions';
import { MALFORMED } from '../../unit/cel/expressions';
import { WIDGET_CRD, WIDGETS } from '../../unit/rules/custom-resources/resources';
import { crdWithRule, formatSample, ruleSample } from '../../unit/rules/custom-resources/samples';
import { useCluster } from '../../support/cluster';

const cluster = useCluster();

async function causes({ crd, resource }) {
  await cluster.api.installCrd(crd);
  return (await cluster.api.dryRun(resource)).body.details.causes;
}

test('the server gives each CEL rule the verdict of the table', async () => {
  const messages = (await causes(ruleSample)).map(({ message }) => message);
  expect(ruleSample.namedIn(messages)).toEqual(ruleSample.broken);
});

test.each(MALFORMED)('the server does not compile %s', async (rule) => {
  const { body } = await cluster.api.dryRun(crdWithRule(rule));
  expect(body.message).toMatch(/compilation failed|instantiation failed|must evaluate to a bool/);
});

test('the server enforces formats as the table says', async () => {
  const fields = (await causes(formatSample)).map(({ field }) => field);
  expect(fields.filter((field) => field.startsWith('spec')).sort()).toEqual(formatSample.refusedPaths);
});

describe('the server takes exactly what has no error', () => {
  beforeAll(() => cluster.api.installCrd(WIDGET_CRD));

  test.each([...WIDGETS, ...DEFINITIONS])('$title', async ({ input, errors }) => {
    const { refusal } = await askServer(cluster.api, input);
    expect(refusal === undefined ? 'taken' : `refused: ${refusal}`).toMatch(
      errors.length === 0 ? /^taken/ : /^refused/,
    );
  });
});
