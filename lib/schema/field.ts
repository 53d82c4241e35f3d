import type { Reporter, ReportOptions, RuleInfo } from '../core/finding';
import type { Path } from '../core/path';
import type { Target } from '../core/target';
import { isUnknownKey, Unknown } from '../core/unknown';
import { isMap, own, quote, type Value, type ValueMap } from '../core/value';
import { childSchema, type Schema } from './schema';

/** What every check of one object shares. */
export interface CheckContext {
  readonly reporter: Reporter;
  readonly target: Target;
  /** The object is a Secret: no finding may show what is outside its metadata. */
  readonly confidential: boolean;
}

/**
 * A place in an object, whether or not anything stands there.
 *
 * Each question has an answer that is safe for tokens: a token is neither set nor absent, neither empty nor filled,
 * and has no text or number. All that lies below a token is unknown too.
 */
export class Field {
  readonly root: Field;
  private readonly map: ValueMap | undefined;
  /** Null until it is asked for. */
  private missing: Unknown | undefined | null = null;

  private constructor(
    readonly value: Value | undefined,
    /** Null until it is asked for: most fields that a rule looks at are absent. */
    private knownSchema: Schema | undefined | null,
    readonly context: CheckContext,
    readonly parent?: Field,
    readonly key?: string | number,
  ) {
    this.root = parent === undefined ? this : parent.root;
    this.map = isMap(value) ? value : undefined;
  }

  static root(value: Value, schema: Schema | undefined, context: CheckContext): Field {
    return new Field(value, schema, context);
  }

  /** The same place, where findings at it and below it go to another reporter. */
  reportingTo(reporter: Reporter): Field {
    return new Field(this.value, this.knownSchema, { ...this.context, reporter }, this.parent, this.key);
  }

  get schema(): Schema | undefined {
    if (this.knownSchema === null) this.knownSchema = childSchema(this.parent?.schema, String(this.key));
    return this.knownSchema;
  }

  get path(): Path {
    return this.parent === undefined || this.key === undefined ? [] : [...this.parent.path, this.key];
  }

  /** A field or map entry. One that is missing from a map with a token for a key is unknown. */
  get(key: string): Field {
    const child = this.map === undefined ? undefined : own(this.map, key);
    return new Field(child === undefined ? this.whereMissing() : child, null, this.context, this, key);
  }

  /** `get` for the walker, which knows that the key is there, and its schema. */
  entry(key: string, schema: Schema | undefined): Field {
    return new Field(this.map?.[key], schema, this.context, this, key);
  }

  /** Whether anything is written under this key, null and tokens included. Cheaper than `get`, for early exits. */
  has(key: string): boolean {
    return this.map !== undefined && this.map[key] !== undefined;
  }

  /** What stands for a key that isn't written here. */
  private whereMissing(): Unknown | undefined {
    if (this.missing === null) {
      const { value } = this;
      this.missing = value instanceof Unknown ? value : this.hasUnknownKey ? MAYBE : undefined;
    }
    return this.missing;
  }

  /** `get` for each key in turn. */
  at(...keys: string[]): Field {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    let field: Field = this;
    for (let index = 0; index < keys.length; index++) field = field.get(keys[index] as string);
    return field;
  }

  /** The items of a list. None for anything else, a token included. */
  get items(): Field[] {
    const { value } = this;
    if (!Array.isArray(value)) return [];
    const items = new Array<Field>(value.length);
    for (let index = 0; index < value.length; index++) {
      items[index] = new Field(value[index], this.schema?.items, this.context, this, index);
    }
    return items;
  }

  /** The entries of a map. Their `name` is undefined where the key is a token. */
  get entries(): Field[] {
    const { map, context } = this;
    return map === undefined ? [] : Object.keys(map).map((key) => new Field(map[key], null, context, this, key));
  }

  /** The key under which this stands, unless that is a token or a position. */
  get name(): string | undefined {
    return typeof this.key === 'string' && !isUnknownKey(this.key) ? this.key : undefined;
  }

  get hasUnknownKey(): boolean {
    for (const key in this.map) if (isUnknownKey(key)) return true;
    return false;
  }

  get isUnknown(): boolean {
    return this.value instanceof Unknown;
  }

  /** Missing or null: a nil pointer in Go. */
  get isAbsent(): boolean {
    return this.value === undefined || this.value === null;
  }

  /** Certainly there, if only as `''`, `0` or `{}`. */
  get isSet(): boolean {
    return !this.isAbsent && !this.isUnknown;
  }

  /** Absent, or Go's zero: `''`, `0`, `false`, `[]`, `{}`. */
  get isEmpty(): boolean {
    const { value, map } = this;
    if (Array.isArray(value)) return value.length === 0;
    return map === undefined ? !value : Object.keys(map).length === 0;
  }

  /** Certainly there, and not Go's zero. */
  get isFilled(): boolean {
    return !this.isEmpty && !this.isUnknown;
  }

  /** In a built-in list or map of strings, null is `''`. */
  get text(): string | undefined {
    if (this.value === null && this.schema?.builtin && this.schema.type === 'string') {
      return this.parent?.schema?.name === undefined ? '' : undefined;
    }
    return typeof this.value === 'string' ? this.value : undefined;
  }

  /** Rounded, for an integer beyond 2^53. */
  get number(): number | undefined {
    return typeof this.value === 'number' || typeof this.value === 'bigint' ? Number(this.value) : undefined;
  }

  get boolean(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : undefined;
  }

  /** The text, or the server's default where it is absent or `''`. */
  textOr(fallback: string): string | undefined {
    return this.isAbsent || this.value === '' ? fallback : this.text;
  }

  /** The number, or the server's default where it is absent. */
  numberOr(fallback: number): number | undefined {
    return this.isAbsent ? fallback : this.number;
  }

  /** The value for a message, or words in its place where it may be secret. */
  get shown(): string {
    return this.isSecret ? 'the value' : quote(this.value);
  }

  get isSecret(): boolean {
    return this.context.confidential && this.path[0] !== 'metadata' && this.path[0] !== 'type';
  }

  report(rule: RuleInfo, message: string, fix: string, options?: ReportOptions): void {
    this.context.reporter.report(rule, this.path, message, fix, options);
  }

  unchecked(reason: string): void {
    this.context.reporter.unchecked(this.path, reason);
  }
}

/** Stands for an entry that a token key may or may not supply. */
const MAYBE = new Unknown([], 'any');
