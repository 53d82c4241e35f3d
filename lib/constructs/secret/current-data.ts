/** A ConfigMap or Secret can be changed after it is made: by a setter, an override or an Aspect. */
import type { TerraformResource } from 'cdktf';
import { isDeepStrictEqual } from 'node:util';
import { SILENT } from '../../core/finding';
import type { Value } from '../../core/value';
import { internalsOf, stackOverridesOf } from '../../terraform/internals/resources';
import { applyOverride } from '../../terraform/overrides';
import type { TokenReader } from '../../terraform/tokens/token-reader';
import { copyContainers } from '../props/copy-containers';
import type { DataInputs } from './read-typed-data';

export const DATA_ATTRIBUTES = ['data', 'binary_data'];

export interface WatchedData {
  /** Whether the data is no longer what it was when the watch began. */
  readonly isEdited: () => boolean;
  /** The resource's `data` and `binary_data`. */
  readonly read: (reader: TokenReader) => Value[];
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
