const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

const shared = {
  testEnvironment: 'node',
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
  moduleNameMapper: {
    '^cdktf-safe-k8s$': '<rootDir>/lib/index.ts',
    '^cdktf-safe-k8s/testing$': '<rootDir>/lib/testing.ts',
  },
  roots: ['<rootDir>/test', '<rootDir>/examples'],
};

const withoutHelm = { setupFiles: ['<rootDir>/test/support/without-helm.ts'] };
const withHelm = { setupFiles: ['<rootDir>/test/support/with-helm.ts'] };

/** The pinned helm if it is installed, and else one on the PATH that renders alike. */
function hasHelm() {
  if (process.env.CI === 'true' || fs.existsSync(`${__dirname}/.tools/main/bin/helm`)) return true;
  const { stdout } = spawnSync('sh', ['-c', 'command -v helm && helm version --short'], { encoding: 'utf8' });
  const [, program] = /^(.*)\nv3\.(?:1[89]|2\d)\./.exec(stdout ?? '') ?? [];
  if (program) process.env.TEST_HELM = program;
  else
    console.error('Skipping test/render: it needs Helm 3.18 or a later 3 on the PATH, or "npm run test:cluster" once.');
  return program !== undefined;
}

module.exports = {
  // Only a guard against hangs: a cluster test waits for real programs.
  testTimeout: 1_800_000,
  // jest keeps one core back by default, which halves a two-core CI machine.
  maxWorkers: '100%',
  testSequencer: '<rootDir>/test/support/longest-first.js',
  projects: [
    { ...shared, displayName: 'unit', ...withoutHelm, testMatch: ['**/{examples,test/unit,test/docs}/**/*.test.ts'] },
    {
      ...shared,
      displayName: 'render',
      ...withHelm,
      testMatch: [`**/test/render/${hasHelm() ? '*' : 'none'}.test.ts`],
    },
    {
      // What bundling can break, once more on what is shipped: modules and data that load by need, and stack frames.
      ...shared,
      displayName: 'bundle',
      ...withoutHelm,
      moduleNameMapper: {
        '^cdktf-safe-k8s$': '<rootDir>/dist/index.js',
        '^cdktf-safe-k8s/testing$': '<rootDir>/dist/testing.js',
      },
      testMatch: [
        '**/{examples,test/bundle,test/unit/testing}/**/*.test.ts',
        '**/test/unit/{rules/cases,constructs/{helm-release,volumes},synth/{audit,lines}}.test.ts',
      ],
    },
    {
      ...shared,
      displayName: 'cluster',
      ...withHelm,
      testMatch: ['**/test/cluster/**/*.test.ts', '!**/cluster/release/**'],
    },
    { ...shared, displayName: 'release', ...withHelm, testMatch: ['**/test/cluster/release/*.test.ts'] },
    { ...shared, displayName: 'package', testMatch: ['**/test/package/**/*.test.ts'] },
  ],
};
