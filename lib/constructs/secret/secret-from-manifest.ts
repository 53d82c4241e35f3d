import { Token, type TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import type { SourcedObject } from '../../synth/read/sources';
import { withInternalProps } from '../props/internal-props';
import { isFilledByCluster } from './read-typed-data';
import { SafeSecret, type SafeSecretProps } from './safe-secret';

function isPlainMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !Token.isUnresolved(value);
}

/** The server takes a null for an empty value. */
function withEmptyForNull(map: unknown): unknown {
  return isPlainMap(map)
    ? Object.fromEntries(Object.entries(map).map(([key, value]) => [key, value === null ? '' : value]))
    : map;
}

/** A SafeSecret that holds what a Secret's manifest says. Its checks see the manifest, so nothing is cast unchecked. */
export function secretFromManifest(
  scope: Construct,
  id: string,
  { object, origin }: SourcedObject,
  meta: TerraformMetaArguments & Pick<SafeSecretProps, 'adopt'>,
  defaultNamespace: string | undefined,
): SafeSecret {
  const { metadata, data, stringData, type, immutable, ...rest } = object;
  const { name, namespace, labels, annotations } = isPlainMap(metadata) ? metadata : ({} as Record<string, unknown>);
  // With no data at all, it is left for something else to fill.
  const hasData = [data, stringData].some((map) => Object.keys(map ?? {}).length > 0);
  const props = {
    ...meta,
    ...{ name, namespace, labels, annotations, immutable },
    type: type === '' ? undefined : type,
    data: hasData ? withEmptyForNull(stringData ?? {}) : undefined,
    // As with kubectl, the apply is done once the server has the object.
    waitForServiceAccountToken: isFilledByCluster(type) ? false : undefined,
  } as SafeSecretProps;
  const written = { ...rest, metadata, data, stringData };
  const secret = new SafeSecret(scope, id, withInternalProps(props, { origin, defaultNamespace, secret: written }));

  const shadowed = (key: string): boolean => isPlainMap(stringData) && Object.hasOwn(stringData, key);
  const encoded = isPlainMap(data) ? Object.fromEntries(Object.entries(data).filter(([key]) => !shadowed(key))) : data;
  if (encoded) secret.binaryData = withEmptyForNull(encoded) as Record<string, string>;
  return secret;
}
