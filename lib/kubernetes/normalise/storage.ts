import { once } from '../../core/once';
import type { ValueMap } from '../../core/value';

/** What the server does to the fields of one built-in type, which OpenAPI does not record. */
export interface TypeStorage {
  /** Fields in which `''`, `0` or `false` means the same as nothing, and does not come back. */
  readonly zeroDropped?: readonly string[];
  /** Maps of quantities that are rounded up to thousandths. */
  readonly rounded?: readonly string[];
  /** For each optional struct, what every bundled version fills in once it is there. */
  readonly defaults?: Readonly<Record<string, ValueMap>>;
  /** For each field behind a feature gate, the minor versions that dropped it. A test holds GATED_FIELDS to this. */
  readonly gated?: Readonly<Record<string, readonly number[]>>;
}

const table = once(() => require('./generated/storage.json') as Readonly<Record<string, TypeStorage>>);
const NOTHING: TypeStorage = {};

/** By the type's name, such as `core.v1.Container`. */
export function storageOf(typeName: string | undefined): TypeStorage {
  return table()[typeName ?? ''] ?? NOTHING;
}
