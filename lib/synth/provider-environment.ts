/** Before 3.0, the Kubernetes provider lets its environment variables win over its block, but only for manifests and lookups. */
import type { TerraformProvider } from 'cdktf';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { SILENT } from '../core/finding';
import { unknownsIn, type Value } from '../core/value';
import { camelCase } from '../providers/attribute-names';
import { providerHasFault } from '../providers/versions';
import { providerOverridden } from '../rules/providers/rules';
import { TokenReader } from '../terraform/tokens/token-reader';
import { connectionBlockOf, providerKey, providerKeyOf } from './read/provider-clusters';
import type { ReadResource, StackReader } from './read/stack-reader';
import { providersIn } from './stack-tree';

/** The attribute that each variable replaces. */
const ATTRIBUTES: Readonly<Record<string, string>> = {
  KUBE_CONFIG_PATH: 'config_path',
  KUBE_CONFIG_PATHS: 'config_paths',
  KUBE_CTX: 'config_context',
  KUBE_CTX_CLUSTER: 'config_context_cluster',
  KUBE_CTX_AUTH_INFO: 'config_context_auth_info',
  KUBE_HOST: 'host',
  KUBE_TLS_SERVER_NAME: 'tls_server_name',
  KUBE_CLUSTER_CA_CERT_DATA: 'cluster_ca_certificate',
  KUBE_CLIENT_CERT_DATA: 'client_certificate',
  KUBE_CLIENT_KEY_DATA: 'client_key',
  KUBE_TOKEN: 'token',
  KUBE_USERNAME: 'username',
  KUBE_PASSWORD: 'password',
  KUBE_PROXY_URL: 'proxy_url',
};

/** The same text for two spellings of one file or address. */
function comparable(attribute: string, text: string): string {
  if (!attribute.startsWith('config_path')) return text.trim().replace(/\/$/, '');
  const files = text.split(path.delimiter).map((file) => file.replace(/^~(?=[\\/])/, () => os.homedir()));
  // A relative path starts at the stack's folder for both, so it stays as it is.
  return files
    .map((file) => (path.isAbsolute(file) && fs.existsSync(file) ? fs.realpathSync(file) : path.normalize(file)))
    .join();
}

function checkProvider(provider: TerraformProvider, variables: readonly [string, string][], reader: StackReader): void {
  const [block, isHelm] = [connectionBlockOf(provider), provider.terraformResourceType === 'helm'];
  const reporter = reader.reporterFor({ owner: provider });
  for (const [variable, attribute] of variables) {
    const value: Value = new TokenReader(reader.scope, SILENT).read(block[attribute]) ?? '';
    const isToken = unknownsIn(value).length > 0;
    const written = [value].flat().join(path.delimiter);
    const inEnvironment = process.env[variable] ?? '';
    if (written === '' || comparable(attribute, written) === comparable(attribute, inEnvironment)) continue;
    const uses = isHelm
      ? `Helm uses this, and the plan uses ${variable} to look for a release's claims`
      : `The provider uses ${variable} for manifests, and this for Secrets and other typed resources`;
    reporter.report(
      providerOverridden,
      [...(isHelm ? ['kubernetes'] : []), camelCase(attribute)],
      `${variable} is set, and ${isToken ? 'may differ' : 'differs'} from this. ${uses}, so the two can reach different clusters.`,
      `unset ${variable}, remove ${camelCase(attribute)} from the provider, or move to the Kubernetes provider 3.`,
      { severity: isToken ? 'warning' : 'error' },
    );
  }
}

/** Reports each provider of a safe manifest or release whose block disagrees with the environment of this process. */
export function checkProviderEnvironment(reader: StackReader, resources: readonly ReadResource[]): void {
  const variables = Object.entries(ATTRIBUTES).filter(([variable]) => process.env[variable]);
  if (variables.length === 0) return;
  const affected = new Set(
    resources
      .filter(({ input }) => input.resource?.type === 'kubernetes_manifest' || input.resource?.type === 'helm_release')
      .filter(({ input }) => providerHasFault(input.origin.settings.target, 'environmentBeatsProviderBlock'))
      .map(({ resource }) => providerKeyOf(resource)),
  );
  for (const provider of providersIn(reader.scope.stack)) {
    if (affected.has(providerKey(provider.terraformResourceType, provider.alias)))
      checkProvider(provider, variables, reader);
  }
}
