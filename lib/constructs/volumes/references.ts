/** How a pod refers to a ConfigMap, a Secret or a claim of the App. */
import type { TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import { assertArgument } from '../../core/arguments';
import { shortHash } from '../../core/digest';
import { DNS_LABEL } from '../../kubernetes/formats/names';
import { editSettings } from '../../synth/settings';
import { withoutCreationTraces } from '../../terraform/internals/creation-traces';
import { mayHoldMarker } from '../../terraform/tokens/markers';
import { ownToken } from '../../terraform/tokens/own-token';

/** One key of a Secret or a ConfigMap. It fits a workload's `env`, and `valueFrom` in a manifest. */
export interface KeyReference {
  /** A Secret's name, and one of its keys. */
  readonly secretKeyRef?: Readonly<Record<'name' | 'key', string>>;
  /** A ConfigMap's name, and one of its keys. */
  readonly configMapKeyRef?: Readonly<Record<'name' | 'key', string>>;
}

export type TypedResource = TerraformResource & { readonly metadata: { readonly nameInput?: string } };

/** A token for an object's name. Whatever holds it is created after the object, in any stack. */
export function nameOnceCreated(resource: TerraformResource, name: () => unknown, attribute: string): string {
  const reference = withoutCreationTraces(() => resource.getStringAttribute(attribute));
  return ownToken((reader) => {
    const written = reader.readText(String(name()));
    if (reader.scope.stack === resource.cdktfStack) {
      reader.after.add(resource);
      return written;
    }
    // Reading the reference makes this stack wait for the other. The checks need the name itself.
    const remote = reader.readText(reference);
    return typeof written === 'string' ? written : remote;
  }, reference);
}

/** The same for a typed ConfigMap or Secret. */
export function typedNameOnceCreated(resource: TypedResource): string {
  return nameOnceCreated(resource, () => resource.metadata.nameInput, 'metadata[0].name');
}

const holders = new WeakMap<object, IConstruct>();

export function keyReference(holder: IConstruct, field: keyof KeyReference, name: string, key: string): KeyReference {
  const reference = { [field]: { name, key } };
  holders.set(reference, holder);
  return reference;
}

export function assertKey(key: unknown): void {
  assertArgument(typeof key === 'string' && key !== '', 'key takes the name of a key', key);
}

/** The construct whose `key()` gave this. */
export const holderOf = (reference: object): IConstruct | undefined => holders.get(reference);

const LONGEST_NAME_STEM = 54;

/** A ConfigMap's name may have dots and 253 characters, or be a token. A volume's may not. */
export function volumeNameFor(name: string, constructPath: string): string {
  if (DNS_LABEL.test(name)) return name;
  const source = mayHoldMarker(name) ? constructPath : name;
  const stem = source
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, LONGEST_NAME_STEM)
    .replace(/^-|-$/g, '');
  return `${stem || 'volume'}-${shortHash(source)}`;
}

/** The suffix lets a pod mount a ConfigMap and a Secret of the same name. */
export function secretVolumeName({ metadata, node }: TypedResource): string {
  return volumeNameFor(`${metadata.nameInput}-secret`, node.path);
}

/** Tells the checks that something else creates a volume's object. They never miss one that a token names. */
export function markExisting(volume: IConstruct, kind: string, name: string): void {
  if (typeof name !== 'string' || mayHoldMarker(name)) return;
  editSettings(volume).existing = { apiVersion: 'v1', kind, metadata: { name } };
}
