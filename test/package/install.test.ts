import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { devDependencies, peerDependencies } from '../../package.json';
import { ROOT } from '../../scripts/cluster/tools';
import { INVALID_OBJECTS, PRELUDE, USES, validCode } from '../unit/kubernetes/types/type-cases';
import { UserProject } from './user-project';

/** The oldest TypeScript that the package supports, and types for Node that it can read. */
const TOOLS = { typescript: '~5.4.0', '@types/node': '~20.12.0' };

const packed = new UserProject();
let tarball: string;
beforeAll(async () => {
  tarball = await packed.pack();
});
afterAll(() => packed.remove());

function useProject(packageJson: () => object) {
  const project = new UserProject();
  beforeAll(() => project.install(packageJson()));
  afterAll(() => project.remove());
  return project;
}

function testExamples(project: UserProject) {
  test.each([
    ['node10', 'commonjs'],
    ['node16', 'node16'],
  ])('the examples and cdktf-safe-k8s/testing compile and run with %s resolution', async (moduleResolution, module) => {
    project.copyExamples();
    project.write(
      'examples/render.ts',
      `import { Testing } from 'cdktf';
       import { render } from 'cdktf-safe-k8s/testing';
       import { ShopStack } from './shop';
       console.log(render(new ShopStack(Testing.app(), 'shop')));`,
    );
    await project.compile(['examples'], { moduleResolution, module, declaration: true });
    await project.run('node', 'examples/main.js');
    expect(Object.keys(project.stack('shop').resource)).toEqual([
      'kubernetes_config_map_v1',
      'kubernetes_manifest',
      'kubernetes_secret_v1',
    ]);
    expect((await project.run('node', 'examples/render.js')).stdout).toContain('host: shop.<var.domain>');
  });
}

describe('from the tarball', () => {
  const project = useProject(() => ({
    dependencies: { ...peerDependencies, 'cdktf-safe-k8s': tarball },
    devDependencies: { ...TOOLS, '@types/jest': devDependencies['@types/jest'], '@jest/globals': devDependencies.jest },
  }));

  testExamples(project);

  test('an ES module imports both entry points by name', async () => {
    project.write(
      'names.mjs',
      `import { SafeManifest } from 'cdktf-safe-k8s';
       import { render } from 'cdktf-safe-k8s/testing';
       console.log(typeof SafeManifest, typeof render);`,
    );
    expect((await project.run('node', 'names.mjs')).stdout).toBe('function function\n');
  });

  test('TypeScript 5.4 takes the valid objects and refuses the others', async () => {
    const invalid = Object.values(INVALID_OBJECTS).flatMap(([object]) =>
      Object.values(USES).map((use) => `// @ts-expect-error\n${use(object)}`),
    );
    [...Object.values(validCode()), ...invalid].forEach((code, n) => project.write(`types/${n}.ts`, PRELUDE + code));
    await expect(project.compile(['types'], { noEmit: true, skipLibCheck: true })).resolves.toBeUndefined();
  });

  test.each([
    ['@types/jest', '', ['jest']],
    ['@jest/globals', "import { expect } from '@jest/globals';", []],
  ])('the matchers are typed for %s', async (_, imports, types) => {
    project.write(
      'matchers.ts',
      `${imports}
       import { matchers } from 'cdktf-safe-k8s/testing';
       expect.extend(matchers);
       expect({}).toBeSafe();
       expect({}).not.toHaveFinding({ rule: 'unknown-field', message: /no such/ });
       // @ts-expect-error
       expect({}).toHaveFinding({ rules: 'unknown-field' });`,
    );
    await expect(
      project.compile(['matchers.ts'], { noEmit: true, skipLibCheck: true, types }),
    ).resolves.toBeUndefined();
  });
});

// npm clones the repository, so this tests the last commit and not the working tree.
describe('from a git URL', () => {
  const url = `git+${pathToFileURL(ROOT).href}`;
  testExamples(useProject(() => ({ dependencies: { ...peerDependencies, ...TOOLS, 'cdktf-safe-k8s': url } })));
});

describe('with cdktn, by the recipe in docs/cdktn.md', () => {
  const recipe = JSON.parse(/```json\n([^`]+)```/.exec(fs.readFileSync(path.join(ROOT, 'docs/cdktn.md'), 'utf8'))[1]);
  const project = useProject(() => ({
    ...recipe,
    dependencies: { ...recipe.dependencies, ...TOOLS, 'cdktf-safe-k8s': tarball },
  }));

  testExamples(project);

  test.each(['cdktn', 'cdktf'])('findings, tokens and a cross-stack reference, importing from %s', async (name) => {
    const program = fs.readFileSync(path.join(__dirname, '../fixtures/two-stacks.ts'), 'utf8');
    project.write('two-stacks.ts', program.replace("from 'cdktf'", `from '${name}'`));
    await project.compile(['two-stacks.ts'], { skipLibCheck: true });
    const { stdout } = await project.run('node', 'two-stacks.js');

    expect(JSON.parse(stdout)).toEqual(['unknown-field datas', 'sensitive-in-manifest data.password']);
    const { resource, data } = project.stack('second');
    expect(Object.keys(data)).toEqual(['terraform_remote_state']);
    expect(resource.kubernetes_manifest.settings.manifest.data).toEqual({
      script: 'echo $${HOME} ${var.region}',
      workers: 'n-${var.workers}',
      lazy: '$${late}',
      uid: expect.stringMatching(/^\$\{data\.terraform_remote_state\..*\.outputs\..*\}$/),
    });
  });
});
