/** A ConfigMap or Secret can be changed after it is made: by a setter, an override or an Aspect. */
import type { TerraformResource } from 'cdktf';
import { isDeepStrictEqual } from 'node:util';
import { SILENT } from '../../core/finding';
import { isUnknownKey } from '../../core/unknown';
import { isMap, type Value } from '../../core/value';
import { fileLeftOut } from '../../rules/props/rules';
import { isSafeResource, SAFE_RESOURCE, type SafeResource } from '../../synth/safe-resource';
import { internalsOf, stackOverridesOf } from '../../terraform/internals/resources';
import { applyOverride } from '../../terraform/overrides';
import type { TokenReader } from '../../terraform/tokens/token-reader';
import { copyContainers } from '../props/copy-containers';
import type { DataInputs } from './read-typed-data';

const DATA_ATTRIBUTES = ['data', 'binary_data'];

export interface WatchedData {
  /** Whether the data is no longer what it was when the watch began. */
  readonly isEdited: () => boolean;
  /** The resource's `data` and `binary_data`. */
  readonly read: (reader: TokenReader) => Value[];
}

/** For a volume that lists these keys as its items, and so mounts no other. */
export function refuseOtherKeys(resource: TerraformResource, keys: ReadonlySet<string>): void {
  if (!isSafeResource(resource)) return;
  const safe = resource[SAFE_RESOURCE];
  const read: SafeResource['read'] = (reader) => {
    const input = safe.read(reader);
    const known = new Set([...keys].map((key) => reader.read(key, [], SILENT)));
    const maps = DATA_ATTRIBUTES.map((name) => input.attributes[name]).filter(isMap);
    for (const key of maps.flatMap(Object.keys).filter((key) => !known.has(key) && !isUnknownKey(key))) {
      const message = 'This key was added after the volume listed its files as items, so no pod would get it.';
      const fix = "give it in the volume's files.";
      reader.reporter.report(fileLeftOut, ['data', key], message, fix, { severity: 'error' });
    }
    return input;
  };
  resource[SAFE_RESOURCE] = { ...safe, read };
}

export function watchData(resource: TerraformResource & DataInputs): WatchedData {
  const inputs = (): unknown[] => [resource.dataInput, resource.binaryDataInput];
  const original = copyContainers(inputs());
  const stack = resource.cdktfStack;
  // While the stack is written, its hook puts these aside.
  const ofStack = internalsOf(stack).rawOverrides;
  const overrides = (): unknown[][] => {
    const layers = [internalsOf(resource).rawOverrides, stackOverridesOf(resource, stack, ofStack) ?? {}];
    return DATA_ATTRIBUTES.map((name) => layers.filter((layer) => name in layer).map((layer) => layer[name]));
  };
  return {
    isEdited: () => overrides().flat().length > 0 || !isDeepStrictEqual(inputs(), original),
    read(reader) {
      const apply = (value: Value | undefined, override: unknown): Value | undefined =>
        applyOverride(value, override, [], reader.read.bind(reader), SILENT);
      return overrides().map((ofOne, index) => ofOne.reduce(apply, reader.read(inputs()[index])) ?? {});
    },
  };
}
