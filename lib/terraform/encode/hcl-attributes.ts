import { toHcl } from '../../core/hcl';
import { isMap, type Value, type ValueMap } from '../../core/value';

/** The attributes that the providers' schemas make blocks, by resource type. */
const BLOCKS: Readonly<Record<string, readonly string[]>> = {
  kubernetes_manifest: ['field_manager', 'timeouts', 'wait', 'condition'],
  kubernetes_secret_v1: ['metadata', 'timeouts'],
  kubernetes_config_map_v1: ['metadata'],
};

function describe(name: string, value: Value, resourceType: string): object {
  const bodies = [value].flat();
  if (BLOCKS[resourceType]?.includes(name) && bodies.every(isMap)) {
    return { type: 'list', isBlock: true, value: bodies.map((body) => toHclAttributes(body, resourceType)) };
  }
  // cdktf would quote a string, and mangle a structure. Anything else it prints as it is.
  return { type: 'reference', value: { toString: () => toHcl(value) } };
}

/** Attributes in the form from which cdktf's HCL renderer prints exactly these values. */
export function toHclAttributes(attributes: ValueMap, resourceType: string): Record<string, object> {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, value]) => [name, describe(name, value, resourceType)]),
  );
}
