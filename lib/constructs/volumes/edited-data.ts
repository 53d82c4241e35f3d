/** A volume's ConfigMap or Secret can be changed after the volume is made: by a setter, an override or an Aspect. */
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
import type { DataInputs } from '../secret/read-typed-data';

const ATTRIBUTES = ['data', 'binary_data'];

/** Returns a function that gives the resource's `data` and `binary_data`, if they are no longer what they are now. */
export function watchData(resource: TerraformResource & DataInputs): (reader: TokenReader) => Value[] | undefined {
  const inputs = (): unknown[] => [resource.dataInput, resource.binaryDataInput];
  const original = copyContainers(inputs());
  const stack = resource.cdktfStack;
  // While the stack is written, its hook puts these aside.
  const ofStack = internalsOf(stack).rawOverrides;
  return (reader) => {
    const layers = [internalsOf(resource).rawOverrides, stackOverridesOf(resource, stack, ofStack) ?? {}];
    const overrides = ATTRIBUTES.map((name) => layers.filter((layer) => name in layer).map((layer) => layer[name]));
    if (overrides.flat().length === 0 && isDeepStrictEqual(inputs(), original)) return undefined;
    const apply = (value: Value | undefined, override: unknown): Value | undefined =>
      applyOverride(value, override, [], reader.read.bind(reader), SILENT);
    return inputs().map((input, index) => overrides[index]?.reduce(apply, reader.read(input)) ?? {});
  };
}

/** For a volume that lists these keys as its items, and so mounts no other. */
export function refuseOtherKeys(resource: TerraformResource, keys: ReadonlySet<string>): void {
  if (!isSafeResource(resource)) return;
  const safe = resource[SAFE_RESOURCE];
  const read: SafeResource['read'] = (reader) => {
    const input = safe.read(reader);
    const known = new Set([...keys].map((key) => reader.read(key, [], SILENT)));
    const stored = ATTRIBUTES.map((name) => input.attributes[name]).flatMap((map) =>
      isMap(map) ? Object.keys(map) : [],
    );
    for (const key of stored.filter((key) => !known.has(key) && !isUnknownKey(key))) {
      const message = 'This key was added after the volume listed its files as items, so no pod would get it.';
      reader.reporter.report(fileLeftOut, ['data', key], message, "give it in the volume's files.", {
        severity: 'error',
      });
    }
    return input;
  };
  resource[SAFE_RESOURCE] = { ...safe, read };
}
