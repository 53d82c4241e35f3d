import { installPackages } from './tools';

/** The provider releases that a stack must ask for, since the prebuilt bindings pin older ones. */
export const NEWER_PROVIDERS = { kubernetes: '3.1.0', helm: '3.1.2' } as const;

/** `npm run test:newer-providers` sets this. */
export const testsUseNewerProviders = process.env.TEST_NEWER_PROVIDERS === '1';

export function newerProvidersPrefix(): string {
  const packages = Object.entries(NEWER_PROVIDERS).map(([name, version]) => `terraform-provider-${name}=${version}`);
  return installPackages('newer-providers', packages);
}
