import type { TerraformResource } from 'cdktf';
import type { FindingCollector } from '../../check/finding-collector';
import type { Origin } from '../../check/input';
import type { Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import { own, type Value, type ValueMap } from '../../core/value';
import { camelCase } from '../../providers/attribute-names';
import { internalsOf, stackOverridesOf } from '../../terraform/internals/resources';
import { applyOverride, META_ARGUMENTS, type Overrides } from '../../terraform/overrides';
import { TokenReader } from '../../terraform/tokens/token-reader';
import type { TokenScope } from '../../terraform/tokens/token-scope';
import type { ConstructOrigin } from '../construct-origin';

export interface AttributeOptions {
  /** In place of what the binding makes of these attributes, since it drops keys and hides what isn't data. */
  readonly inputs?: Readonly<Record<string, unknown>>;
  /** The path under which findings name an attribute, where that isn't its prop's name. */
  readonly paths?: Readonly<Record<string, Path>>;
}

/** Reads one resource. */
export class ResourceReader {
  readonly origin: Origin;
  readonly reporter: Reporter;
  /** The resources that must exist before this one. */
  readonly after = new Set<TerraformResource>();

  constructor(
    readonly resource: TerraformResource,
    written: ConstructOrigin,
    /** Also for one of several objects that the resource holds. */
    readonly originOf: (written: ConstructOrigin) => Origin,
    protected readonly scope: TokenScope,
    readonly collector: FindingCollector,
  ) {
    this.origin = originOf(written);
    this.reporter = collector.reporterFor(this.origin);
  }

  read(input: unknown, path: Path = [], reporter: Reporter = this.reporter): Value | undefined {
    return new TokenReader(this.scope, reporter, this.after).read(input, path);
  }

  /** The provider's attributes, with what setters and the overrides of the resource and its stack have made of them. */
  attributes({ inputs, paths = {} }: AttributeOptions = {}): ValueMap {
    const { resource, scope } = this;
    const pathOf = (name: string): Path => own(paths, name) ?? [camelCase(name)];
    const given = { ...internalsOf(Object.getPrototypeOf(resource)).synthesizeAttributes.call(resource), ...inputs };
    const attributes: ValueMap = {};
    for (const name in given) {
      const value = given[name] === undefined ? undefined : this.read(given[name], pathOf(name));
      if (value !== undefined) attributes[name] = value;
    }
    this.override(attributes, internalsOf(resource).rawOverrides, pathOf);
    this.override(attributes, stackOverridesOf(resource, scope.stack), pathOf);
    return attributes;
  }

  private override(attributes: ValueMap, overrides: Overrides | undefined, pathOf: (name: string) => Path): void {
    for (const name in overrides) {
      if (META_ARGUMENTS.has(name)) continue;
      const read = this.read.bind(this);
      const value = applyOverride(own(attributes, name), overrides[name], pathOf(name), read, this.reporter);
      if (value === undefined) Reflect.deleteProperty(attributes, name);
      else attributes[name] = value;
    }
  }
}
