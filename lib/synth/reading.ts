import type { TerraformResource, TerraformStack } from 'cdktf';
import type { Reporter } from '../core/finding';
import type { Path } from '../core/path';
import { own, type Value, type ValueMap } from '../core/value';
import { applyOverride, isOverrideTree, META_ARGUMENTS, type Overrides } from '../terraform/overrides';
import { Reader } from '../terraform/reader';
import type { TokenScope } from '../terraform/token-scope';
import type { Ledger, Origin, Place } from './ledger';
import { camelCase } from './props';

/** The members that cdktf keeps from us. */
interface Internals {
  rawOverrides: Overrides;
  synthesizeAttributes(): Record<string, unknown>;
}

export const internalsOf = (construct: TerraformResource | TerraformStack): Internals =>
  construct as unknown as Internals;

/** What `stack.addOverride` has set inside one resource. */
export function stackOverridesOf(resource: TerraformResource, stack: TerraformStack): Overrides | undefined {
  let overrides: unknown = internalsOf(stack).rawOverrides.resource;
  if (overrides === undefined) return undefined;
  for (const key of [resource.terraformResourceType, resource.friendlyUniqueId]) {
    overrides = isOverrideTree(overrides) ? own(overrides, key) : undefined;
  }
  return isOverrideTree(overrides) ? overrides : undefined;
}

export interface AttributeOptions {
  /** In place of what the binding makes of these attributes, since it drops keys and hides what isn't data. */
  readonly inputs?: Readonly<Record<string, unknown>>;
  /** The path under which findings name an attribute, where that isn't its prop's name. */
  readonly paths?: Readonly<Record<string, Path>>;
}

/** Reads one resource. */
export class Reading {
  readonly place: Place;
  /** The resources that must exist before this one. */
  readonly after = new Set<TerraformResource>();

  constructor(
    readonly resource: TerraformResource,
    origin: Origin,
    protected readonly scope: TokenScope,
    private readonly ledger: Ledger,
  ) {
    this.place = ledger.place(resource, origin);
  }

  /** A place for one of several objects that the resource holds. */
  placeOf(origin: Origin): Place {
    return this.ledger.place(this.resource, origin);
  }

  read(input: unknown, path: Path = [], reporter: Reporter = this.place): Value | undefined {
    return new Reader(this.scope, reporter, this.after).read(input, path);
  }

  /** The provider's attributes, with what setters and the overrides of the resource and its stack have made of them. */
  attributes({ inputs, paths = {} }: AttributeOptions = {}): ValueMap {
    const { resource, scope, place } = this;
    const pathOf = (name: string): Path => own(paths, name) ?? [camelCase(name)];
    const synthesized = internalsOf(Object.getPrototypeOf(resource)).synthesizeAttributes.call(resource);
    const attributes: ValueMap = {};
    const set = (name: string, value: Value | undefined): void => {
      if (value === undefined) Reflect.deleteProperty(attributes, name);
      else attributes[name] = value;
    };
    for (const [name, input] of Object.entries({ ...synthesized, ...inputs })) {
      if (input !== undefined) set(name, this.read(input, pathOf(name)));
    }
    for (const overrides of [internalsOf(resource).rawOverrides, stackOverridesOf(resource, scope.stack) ?? {}]) {
      for (const [name, override] of Object.entries(overrides)) {
        if (META_ARGUMENTS.has(name)) continue;
        set(
          name,
          applyOverride(own(attributes, name), override, pathOf(name), (input, path) => this.read(input, path), place),
        );
      }
    }
    return attributes;
  }
}
