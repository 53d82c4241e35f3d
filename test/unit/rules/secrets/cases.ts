import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformVariable } from 'cdktf';
import { release } from '../../../support/charts';
import type { RuleCase } from '../../../support/rule-case';

const password = (stack) => new TerraformVariable(stack, 'password', { type: 'string', sensitive: true }).stringValue;

const withExperiment = (manifest: boolean) => (stack) => {
  const provider = new HelmProvider(stack, 'verbose', { alias: 'verbose', experiments: { manifest } });
  release({ provider, sensitiveValues: { login: password(stack) } })(stack);
};

export const cases: RuleCase[] = [
  {
    title: 'a password from an environment variable that is not set',
    rule: 'undefined-secret',
    path: 'database.password',
    refused: release({ sensitiveValues: { database: { password: process.env.NOT_SET } } }),
    accepted: (stack) => release({ sensitiveValues: { database: { password: password(stack) } } })(stack),
  },
  {
    title: 'sensitiveValues under the manifest experiment',
    rule: 'secret-in-manifest-experiment',
    path: 'login',
    refused: withExperiment(true),
    accepted: withExperiment(false),
  },
];
