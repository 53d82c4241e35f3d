import { expectExamplesToRun } from './programs';
import { UserProject } from './user-project';

const project = new UserProject();
beforeAll(() => project.installAsInReadme());

test('the examples and cdktf-safe-k8s/testing compile and run', () => expectExamplesToRun(project));

test('an ES module imports both entry points by name', async () => {
  project.write(
    'names.mjs',
    `import { SafeManifest } from 'cdktf-safe-k8s';
     import { render } from 'cdktf-safe-k8s/testing';
     console.log(typeof SafeManifest, typeof render);`,
  );
  expect((await project.run('node', 'names.mjs')).stdout).toBe('function function\n');
});

test('a safe construct extends the prebuilt class that the project has, for the compiler and at run time', async () => {
  project.write(
    'extends.ts',
    `import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
     import { TerraformStack, Testing } from 'cdktf';
     import { SafeManifest } from 'cdktf-safe-k8s';
     const manifest = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'a' } };
     const raw: Manifest = new SafeManifest(new TerraformStack(Testing.app(), 'a'), 'a', { manifest });
     console.log(raw instanceof Manifest);`,
  );
  await project.compile(['extends.ts'], { skipLibCheck: true });
  expect((await project.run('node', 'extends.js')).stdout).toContain('true');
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
  await expect(project.compile(['matchers.ts'], { noEmit: true, skipLibCheck: true, types })).resolves.toBeUndefined();
});
