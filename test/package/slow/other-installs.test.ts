import { pathToFileURL } from 'node:url';
import { ROOT } from '../../../scripts/cluster/tools';
import { INVALID_OBJECTS, PRELUDE, USES, validCode } from '../../unit/kubernetes/types/type-cases';
import { expectExamplesToRun, expectTwoStacksToRun, NODE10_RESOLUTION, TWO_STACKS } from '../programs';
import { TARBALL, UserProject } from '../user-project';

const BINDINGS = ['@cdktf/provider-helm@12', '@cdktf/provider-kubernetes@12'];
/** The oldest TypeScript that the package supports, and types for Node that it can read. */
const OLD_TOOLS = ['typescript@~5.4.0', '@types/node@~20.12.0'];

// npm clones the repository, so this tests the last commit and not the working tree.
describe('from a git URL, with TypeScript 5.4', () => {
  const project = new UserProject();
  beforeAll(() => project.install([`git+${pathToFileURL(ROOT).href}`, 'cdktf@0.21', ...BINDINGS, ...OLD_TOOLS]));

  test.each([{}, NODE10_RESOLUTION])('the examples compile and run with %j', (options) =>
    expectExamplesToRun(project, options),
  );

  test('the compiler takes the valid objects and refuses the others', async () => {
    const invalid = Object.values(INVALID_OBJECTS).flatMap(([object]) =>
      Object.values(USES).map((use) => `// @ts-expect-error\n${use(object)}`),
    );
    [...Object.values(validCode()), ...invalid].forEach((code, n) => project.write(`types/${n}.ts`, PRELUDE + code));
    await expect(project.compile(['types'], { noEmit: true, skipLibCheck: true })).resolves.toBeUndefined();
  });
});

describe('with cdktn installed under the name cdktf too, for the cdktf bindings', () => {
  const project = new UserProject();
  beforeAll(() =>
    project.install([TARBALL, ...BINDINGS, ...OLD_TOOLS], {
      dependencies: { cdktf: 'npm:cdktn@0.24.0', cdktn: '0.24.0', constructs: '~10.7.0' },
      overrides: { cdktf: '$cdktf' },
    }),
  );

  test.each(['cdktn', 'cdktf'])('findings, tokens and a cross-stack reference, importing from %s', async (name) => {
    project.write('two-stacks.ts', TWO_STACKS.replace("from 'cdktf'", `from '${name}'`));
    await project.compile(['two-stacks.ts'], { skipLibCheck: true });
    await expectTwoStacksToRun(project);
  });
});
