import type { TerraformResource } from 'cdktf';
import type { Reporter } from '../../core/finding';
import type { Path } from '../../core/path';
import { own, type Value, type ValueMap } from '../../core/value';
import { applyOverride, META_ARGUMENTS, type Overrides } from '../../terraform/overrides';
import { copyPlainData, isPlainData } from '../../terraform/tokens/plain-data';
import { TokenReader } from '../../terraform/tokens/token-reader';
import type { TokenScope } from '../../terraform/tokens/token-scope';
import { internalsOf, stackOverridesOf } from '../../terraform/internals/resources';
import type { FindingCollector, Origin, ScopedReporter } from '../../check/finding-collector';
import { camelCase } from '../../providers/attribute-names';

export interface AttributeOptions {
  /** In place of what the binding makes of these attributes, since it drops keys and hides what isn't data. */
  readonly inputs?: Readonly<Record<string, unknown>>;
  /** The path under which findings name an attribute, where that isn't its prop's name. */
  readonly paths?: Readonly<Record<string, Path>>;
}

/** Reads one resource. */
export class ResourceReader {
  readonly place: ScopedReporter;
  /** The resources that must exist before this one. */
  readonly after = new Set<TerraformResource>();

  constructor(
    readonly resource: TerraformResource,
    origin: Origin,
    protected readonly scope: TokenScope,
    private readonly ledger: FindingCollector,
  ) {
    this.place = ledger.place(resource, origin);
  }

  /** A place for one of several objects that the resource holds. */
  placeOf(origin: Origin): ScopedReporter {
    return this.ledger.place(this.resource, origin);
  }

  read(input: unknown, path: Path = [], reporter: Reporter = this.place): Value | undefined {
    if (!isPlainData(input)) return new TokenReader(this.scope, reporter, this.after).read(input, path);
    // While the stack is prepared, only the tokens matter, and nothing that is read is kept.
    return this.scope.phase === 'preparing' ? (input as Value) : copyPlainData(input);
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
      const value = applyOverride(
        own(attributes, name),
        overrides[name],
        pathOf(name),
        this.read.bind(this),
        this.place,
      );
      if (value === undefined) Reflect.deleteProperty(attributes, name);
      else attributes[name] = value;
    }
  }
}
