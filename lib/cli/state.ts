/** Reads a stack's state. That starts no provider, and so is quick. */
import { withValueAt } from '../core/rewrite';
import { isMap, type Value, valueAt, type ValueMap } from '../core/value';
import type { Plan } from './diff/plan';
import type { StackFolder } from './terraform';

/** What `terraform state pull` prints. Unlike `show -json`, it names each resource's provider. */
interface State {
  readonly resources?: readonly {
    readonly module?: string;
    readonly mode: 'managed' | 'data';
    readonly type: string;
    readonly name: string;
    /** Such as `provider["registry.terraform.io/hashicorp/helm"].eu`. */
    readonly provider: string;
    readonly instances: readonly {
      readonly index_key?: string | number;
      readonly attributes: ValueMap;
      readonly sensitive_attributes?: readonly (readonly { readonly value: Value }[])[];
    }[];
  }[];
}

export interface Instance {
  readonly address: string;
  readonly type: string;
  readonly alias: string;
  readonly values: ValueMap;
  readonly marks: Value;
}

/** One step of a path. The state keeps an index as its value and its type. */
const stepOf = ({ value }: { value: Value }): string | number =>
  (isMap(value) ? value.value : value) as string | number;

export async function readState(folder: StackFolder): Promise<Instance[]> {
  const { resources = [] } = JSON.parse((await folder.terraform(['state', 'pull'])).trim() || '{}') as State;
  return resources.flatMap(({ module, mode, type, name, provider, instances }) =>
    instances.map(({ index_key: key, attributes, sensitive_attributes: sensitive = [] }) => ({
      address: [module, mode === 'data' && mode, type, key === undefined ? name : `${name}[${JSON.stringify(key)}]`]
        .filter(Boolean)
        .join('.'),
      type,
      alias: /\]\.(.+)$/.exec(provider)?.[1] ?? '',
      values:
        type === 'kubernetes_manifest'
          ? { ...attributes, manifest: valueAt(attributes, 'manifest', 'value') ?? null }
          : attributes,
      marks: sensitive.reduce<Value>((marks, steps) => withValueAt(marks, steps.map(stepOf), true), {}),
    })),
  );
}

/** The plan, with each resource of the state that it lacks as one that stays. A plan that fails lacks all that it didn't get to. */
export function planWithState(plan: Plan, state: readonly Instance[]): Plan {
  const planned = plan.resource_changes ?? [];
  const addresses = new Set(planned.flatMap(({ address, previous_address: previous }) => [address, previous]));
  const changes = state
    .filter(({ address }) => !addresses.has(address))
    .map(({ address, type, alias, values, marks }) => {
      const change = { actions: ['no-op'], before: values, before_sensitive: marks, after: values };
      const provider = type.replace(/_.*/, '') + (alias && `.${alias}`);
      return { address, mode: 'managed' as const, type, name: '', provider, change };
    });
  return { ...plan, resource_changes: [...planned, ...changes] };
}
