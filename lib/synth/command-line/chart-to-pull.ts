import type { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformElement, type TerraformProvider, type TerraformStack, type TerraformVariable } from 'cdktf';
import { unescape } from 'node:querystring';
import { type Value, valueAt } from '../../core/value';
import { remoteChartOf } from '../../helm/chart/remote-chart';
import type { ChartToPull, Login } from '../../project/app-report';
import { elementTypeOf } from '../../terraform/internals/elements';
import { silentReader } from '../../terraform/tokens/token-reader';
import type { CheckedResource } from '../checked-resource';
import { constructsOf, resolvePath } from '../stack-tree';
import { withVariables } from './variables';

/** A wrong login does no harm, so a variable's default will do. */
function textOf(value: Value | undefined, stack: TerraformStack): string | undefined {
  return withVariables(value, (name) => {
    const elements = constructsOf(stack).filter(TerraformElement.isTerraformElement);
    const variable = elements.find((each) => elementTypeOf(each) === 'var' && each.friendlyUniqueId === name);
    return (variable as TerraformVariable | undefined)?.default;
  });
}

const hostOf = (url: unknown): string | undefined => /^(?:\w+:\/\/)?([^/]+)/.exec(String(url))?.[1];

/** The entry for a registry among the provider's `registries`. */
function registryEntry(url: string, provider: TerraformProvider | undefined, stack: TerraformStack): Value | undefined {
  if (!url.startsWith('oci://')) return undefined;
  const entries = silentReader(stack).read((provider as HelmProvider | undefined)?.registries);
  return [entries].flat().find((entry) => hostOf(textOf(valueAt(entry, 'url'), stack)) === hostOf(url));
}

export function chartToPull(
  { release, resource }: CheckedResource,
  provider?: TerraformProvider,
): ChartToPull | undefined {
  const remote = release && remoteChartOf(release);
  if (release === undefined || remote === undefined) return undefined;
  const { props } = release;
  const text = (value: Value | undefined): string | undefined => textOf(value, resource.cdktfStack);
  const file = (value: Value | undefined): string | undefined =>
    text(value) && resolvePath(resource, text(value) ?? '');
  const written = String(props.repository || props.chart);
  const url = URL.canParse(written) ? new URL(written) : undefined;
  const registry = registryEntry(written, provider, resource.cdktfStack);
  const logins: Partial<Login>[] = [
    { username: text(props.repositoryUsername), password: text(props.repositoryPassword) },
    { username: unescape(url?.username ?? ''), password: unescape(url?.password ?? '') },
    { username: text(valueAt(registry, 'username')), password: text(valueAt(registry, 'password')) },
  ];
  return {
    ...remote,
    login: logins.find((login): login is Login => Boolean(login.username && login.password)),
    query: url?.search ?? '',
    passCredentials: props.passCredentials === true,
    devel: props.devel === true,
    caFile: file(props.repositoryCaFile),
    certFile: file(props.repositoryCertFile),
    keyFile: file(props.repositoryKeyFile),
  };
}
