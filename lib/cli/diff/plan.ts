/** What `terraform show -json` prints for a plan. It holds every secret in plain text. */
import { Unknown } from '../../core/unknown';
import { isMap, type Value, valueAt, type ValueMap } from '../../core/value';

export type Action = 'delete' | 'replace' | 'forget' | 'create' | 'adopt' | 'update';

export interface ResourceChange {
  readonly address: string;
  readonly previous_address?: string;
  readonly mode: 'managed' | 'data';
  readonly type: string;
  readonly name: string;
  readonly module_address?: string;
  /** The key of its provider's block, where it was read from a state. */
  readonly provider?: string;
  readonly change: {
    readonly actions: readonly string[];
    readonly before: ValueMap | null;
    /** Without what is known only after the apply. */
    readonly after: ValueMap | null;
    /** These three have the shape of the values, with `true` at each one that they mark. */
    readonly after_unknown?: Value;
    readonly before_sensitive?: Value;
    readonly after_sensitive?: Value;
    readonly importing?: object;
  };
}

export interface StateModule {
  readonly resources?: readonly { mode: string; type: string; values?: ValueMap; sensitive_values?: Value }[];
  readonly child_modules?: readonly StateModule[];
}

interface ResourceBlock {
  readonly address: string;
  readonly provider_config_key: string;
  readonly expressions?: ValueMap;
}

export interface Plan {
  readonly errored?: boolean;
  readonly planned_values?: object;
  readonly variables?: Readonly<Record<string, { value: Value }>>;
  readonly resource_changes?: readonly ResourceChange[];
  readonly prior_state?: { readonly values?: { readonly root_module?: StateModule } };
  readonly configuration?: {
    readonly provider_config?: Readonly<Record<string, { name: string; alias?: string; expressions?: ValueMap }>>;
    readonly root_module?: {
      readonly resources?: readonly ResourceBlock[];
      readonly variables?: Readonly<Record<string, { sensitive?: boolean }>>;
    };
  };
}

export const AFTER_APPLY = new Unknown([{ hcl: 'known after apply', sensitive: false, knownAtPlan: false }], 'any');

/** Undefined for a resource that stays as it is. */
export function actionOf({ mode, change: { actions, importing } }: ResourceChange): Action | undefined {
  if (mode === 'data') return undefined;
  if (actions.includes('create') && actions.includes('delete')) return 'replace';
  if (importing) return 'adopt';
  return (['create', 'update', 'delete', 'forget'] as const).find((action) => actions.includes(action));
}

function withUnknowns(value: Value | undefined, marks: Value | undefined): Value {
  if (marks === true) return AFTER_APPLY;
  if (Array.isArray(value)) return value.map((item, index) => withUnknowns(item, valueAt(marks, index)));
  if (!isMap(value) || !isMap(marks)) return value ?? null;
  const keys = Object.keys({ ...value, ...marks });
  return Object.fromEntries(keys.map((key) => [key, withUnknowns(valueAt(value, key), valueAt(marks, key))]));
}

/** A resource's attributes after the apply. */
export function plannedAttributes({ change }: ResourceChange): ValueMap | undefined {
  return change.after === null ? undefined : (withUnknowns(change.after, change.after_unknown) as ValueMap);
}

const blocks = new WeakMap<Plan, Map<string, ResourceBlock>>();

/** Undefined for a resource that has left the program, or lies in a module. */
function blockOf(plan: Plan, { type, name, module_address }: ResourceChange): ResourceBlock | undefined {
  const all = plan.configuration?.root_module?.resources ?? [];
  if (!blocks.has(plan)) blocks.set(plan, new Map(all.map((block) => [block.address, block])));
  return module_address ? undefined : blocks.get(plan)?.get(`${type}.${name}`);
}

/** A release has `set_wo`, whose values are in no plan. */
export const hasWriteOnlyValues = (plan: Plan, resource: ResourceChange): boolean =>
  blockOf(plan, resource)?.expressions?.set_wo !== undefined;

/** Such as `kubernetes` or `helm.eu`. A plan doesn't say which of several a resource without a block has. */
export function providerOf(plan: Plan, resource: ResourceChange): string | undefined {
  const [name = ''] = resource.type.split('_');
  const configs = Object.entries(plan.configuration?.provider_config ?? {});
  const [only = name, other] = configs.flatMap(([key, config]) => (config.name === name ? key : []));
  return resource.provider ?? blockOf(plan, resource)?.provider_config_key ?? (other === undefined ? only : undefined);
}
