import type { Path } from '../../core/path';
import { mayHoldMarker } from '../../terraform/tokens/markers';
import type { PropChecker } from '../props/prop-checker';
import { SafeSecret } from '../secret/safe-secret';
import { ClaimVolume } from '../volumes/claim-volume';
import { ConfigMapVolume } from '../volumes/config-map-volume';
import { secretVolumeName, typedNameOnceCreated } from '../volumes/references';
import { SecretVolume } from '../volumes/secret-volume';
import type { KeyedSource } from './props';

export type Source = KeyedSource | ClaimVolume;

export const isKeyedSource = (value: unknown): value is KeyedSource =>
  value instanceof ConfigMapVolume || value instanceof SecretVolume || value instanceof SafeSecret;

export const isSource = (value: unknown): value is Source => isKeyedSource(value) || value instanceof ClaimVolume;

export function secretNameOf(source: SecretVolume | SafeSecret): string {
  return source instanceof SecretVolume ? source.volume.secret.secretName : typedNameOnceCreated(source);
}

export function volumeOf(source: Source): { readonly name: string; readonly secret?: object } {
  if (!(source instanceof SafeSecret)) return source.volume;
  return { name: secretVolumeName(source), secret: { secretName: secretNameOf(source) } };
}

export function envSourceOf(source: KeyedSource): object {
  if (source instanceof ConfigMapVolume) return { configMapRef: { name: source.volume.configMap.name } };
  return { secretRef: { name: secretNameOf(source) } };
}

function namespaceOf(source: Source): string | undefined {
  if (source instanceof ClaimVolume) return source.namespace;
  const resource = source instanceof SafeSecret ? source : (source.resource as SafeSecret | undefined);
  return resource?.metadata.namespaceInput;
}

/** The constructs that a pod reads or mounts. */
export class PodSources {
  readonly all = new Set<Source>();

  constructor(
    private readonly checker: PropChecker,
    private readonly namespace: string,
  ) {}

  add(source: Source, path: Path): void {
    this.all.add(source);
    const [ours, theirs] = [this.namespace, namespaceOf(source)];
    if (!ours || !theirs || ours === theirs || mayHoldMarker(ours) || mayHoldMarker(theirs)) return;
    const message = `${source.node.path} is in the namespace ${theirs}, and a pod can use only what is in its own, ${ours}.`;
    this.checker.refuse(path, message, 'give both the same namespace.');
  }

  /** Annotations that change when what the pod reads does. */
  podAnnotations(withSecrets: boolean): Record<string, string> {
    const watched = [...this.all]
      .filter(isKeyedSource)
      .filter((each) => withSecrets || each instanceof ConfigMapVolume);
    return Object.fromEntries(watched.flatMap((source) => Object.entries(source.podAnnotations)));
  }
}
