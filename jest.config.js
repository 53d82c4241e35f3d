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

module.exports = {
  // Only a guard against hangs: a cluster test waits for real programs.
  testTimeout: 1_800_000,
  // jest keeps one core back by default, which halves a two-core CI machine.
  maxWorkers: '100%',
  projects: [
    { ...shared, displayName: 'unit', ...withoutHelm, testMatch: ['**/*.test.ts', '!**/test/{cluster,package}/**'] },
    {
      // The tests that go through the public API, once more on what is shipped.
      ...shared,
      displayName: 'bundle',
      ...withoutHelm,
      moduleNameMapper: {
        '^cdktf-safe-k8s$': '<rootDir>/dist/index.js',
        '^cdktf-safe-k8s/testing$': '<rootDir>/dist/testing.js',
      },
      testMatch: ['**/{examples,test/unit/{constructs,rules,synth,terraform,testing}}/**/*.test.ts'],
    },
    {
      ...shared,
      displayName: 'cluster',
      setupFiles: ['<rootDir>/test/support/with-helm.ts'],
      testMatch: ['**/test/cluster/**/*.test.ts'],
    },
    { ...shared, displayName: 'package', testMatch: ['**/test/package/**/*.test.ts'] },
  ],
};
