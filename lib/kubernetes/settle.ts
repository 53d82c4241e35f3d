import type { Path } from '../core/path';
import { Unknown } from '../core/unknown';
import { isMap, put, type Value, valueAt, type ValueMap } from '../core/value';
import type { Schema } from '../schema/schema';
import { DEPENDENT_DEFAULTS } from './dependent-defaults';
import { FILLED_BY_OTHERS } from './filled-by-others';
import type { Kind } from './kind';
import { innerSchema, isOpen, propertiesOf, providerSchema, providerType } from './provider-type';
import { immutablePart } from './replacement';
import { rewriteEntries, rewriteItems, withDefaults, without } from './rewrite';
import { storageOf } from './storage';
import { OBJECT_META } from './stored-form';
import {
  isCollection,
  isLate,
  isSmallWithLateField,
  looseToken,
  mayBeRewritten,
  scalarToken,
  untyped,
} from './tokens-in-manifest';

/** What `kubernetes_manifest` must be given so that an object applies, settles and survives the next edit. */
export interface Settled {
  readonly manifest: ValueMap;
  /** Beside the provider's default ones and the user's own. */
  readonly computedFields: readonly string[];
  /** What the server won't let an update change: the object is replaced when this changes. */
  readonly replaceOn?: Value;
}

const IDENTIFIER = /^[A-Za-z_][\w-]*$/;
/** From here on the provider writes a number into an int-or-string field with an exponent. */
const LONG_NUMBER = 1e10;

/** One walk over one object, along the type that the provider gives it. */
class Settler {
  readonly computed = new Set<string>();
  private readonly path: (string | number)[] = [];
  /** How many lists and maps of a fixed element type lie around the value in hand. */
  private typedDepth = 0;
  /** Such a list or map can't hold an untyped unknown, so the outermost must become one itself. */
  private holdsUntyped = false;

  constructor(
    private readonly typeName: string | undefined,
    private readonly minor: number,
  ) {}

  value(value: Value, schema: Schema | undefined): Value | undefined {
    if (typeof value !== 'object') {
      const isLong = typeof value !== 'string' && Math.abs(Number(value)) >= LONG_NUMBER;
      return isLong && providerType(schema) === 'string' ? String(value) : value;
    }
    // The provider never sends a null, and plans it again for ever.
    if (value === null) return undefined;
    if (value instanceof Unknown) return this.token(value, schema);
    const type = providerType(schema);
    if (schema === undefined || !isCollection(type)) return this.loose(value, type === undefined);
    if (type === 'struct') return isMap(value) ? this.struct(value, schema) : value;
    return this.collection(value, schema);
  }

  private at(step: string | number, value: Value, schema: Schema | undefined): Value | undefined {
    this.path.push(step);
    const settled = this.value(value, schema);
    this.path.pop();
    return settled;
  }

  private readonly compute = (below: Path = []): void => {
    const steps = [...this.path, ...below];
    if (steps.length === 0 || steps.some((step) => typeof step === 'string' && !IDENTIFIER.test(step))) return;
    const text = steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    this.computed.add(text.slice(1));
  };

  private token(token: Unknown, schema: Schema | undefined): Value {
    const type = providerType(schema);
    if (type === undefined) return looseToken(token);
    if (type === 'string' || type === 'number' || type === 'bool') return scalarToken(token, type);
    // Nothing in it can be normalised or spelled out.
    if (type !== 'dynamic') this.compute();
    this.holdsUntyped ||= this.typedDepth > 0 && !token.knownAtPlan;
    return untyped(token);
  }

  /** A value with no schema: in a dynamic spot, or of a kind that synth does not know. */
  private loose(value: Value[] | ValueMap, isUnknownKind: boolean): Value {
    const inner = (item: Value, step: string | number): Value | undefined => {
      if (typeof item !== 'object') return item;
      if (item === null) return undefined;
      if (item instanceof Unknown) return looseToken(item);
      return isUnknownKind ? this.at(step, item, undefined) : this.loose(item, false);
    };
    if (Array.isArray(value)) return rewriteItems(value, inner);
    if (isUnknownKind && this.isBelowTop && isSmallWithLateField(value)) this.compute();
    return rewriteEntries(value, inner);
  }

  private get isBelowTop(): boolean {
    return this.path.length > 1;
  }

  private collection(value: Value[] | ValueMap, schema: Schema): Value {
    const isList = Array.isArray(value);
    const element = innerSchema(schema, isList ? 0 : '');
    const isTyped = !isList || !isOpen(schema);
    const settleElement = (item: Value, step: string | number): Value | undefined => this.at(step, item, element);
    this.typedDepth += Number(isTyped);
    const settled = isList ? rewriteItems(value, settleElement) : rewriteEntries(value, settleElement);
    this.typedDepth -= Number(isTyped);
    if (!isList && mapNeedsComputing(value, element)) this.compute();
    if (this.typedDepth > 0 || !this.holdsUntyped) return settled;
    this.holdsUntyped = false;
    this.compute();
    return untyped(settled);
  }

  private struct(written: ValueMap, schema: Schema): ValueMap {
    const name = (schema.builtin && schema.name) || '';
    const { defaults, gated } = storageOf(name);
    // Admission has the last word on a Pod, and an edit replaces it anyway.
    const spells = this.typeName !== 'core.v1.Pod' || name === 'core.v1.PodSpec';
    const spelled = schema.builtin
      ? (spells && DEPENDENT_DEFAULTS[name]?.(written)) || written
      : this.withCrdDefaults(written, schema);
    const settled = rewriteEntries(spelled, (value, key) => {
      const inner = innerSchema(schema, key);
      if (gated?.[key]?.includes(this.minor)) this.compute([key]);
      if (typeof value !== 'object') return this.value(value, inner);
      if (value instanceof Unknown && inner && mayBeRewritten(value, schema, key, inner)) this.compute([key]);
      const constants = spells && inner ? defaults?.[key] : undefined;
      return this.at(key, constants && isMap(value) ? withDefaults(value, constants) : value, inner);
    });
    if (this.isBelowTop && name !== OBJECT_META && isSmallWithLateField(spelled)) this.compute();
    return FILLED_BY_OTHERS[name]?.(settled, this.compute) ?? settled;
  }

  /** A scalar or a typed list that is defaulted in a struct that is always there is the same in every state. */
  private withCrdDefaults(struct: ValueMap, schema: Schema): ValueMap {
    const isAlwaysThere = !this.isBelowTop || typeof this.path.at(-1) === 'number';
    let copy: ValueMap | undefined;
    for (const key of Object.keys(propertiesOf(schema) ?? {})) {
      const field = innerSchema(schema, key);
      const isAbsent = !Object.hasOwn(struct, key) || struct[key] === null;
      if (field?.default === undefined || !isAbsent || (this.path.length === 0 && key === 'status')) continue;
      if (!isAlwaysThere || providerType(field) === 'struct' || isOpen(field)) {
        put((copy ??= { ...struct }), key, field.default);
      }
    }
    return copy ?? struct;
  }
}

/**
 * The provider can't find a map's entries in the last manifest. So it keeps the old value for whatever is unknown in
 * one, and for a field that has been removed from one.
 */
function mapNeedsComputing(map: ValueMap, element: Schema | undefined): boolean {
  const innermost = providerType(element) === 'list' ? innerSchema(element, 0) : element;
  if (providerType(innermost) === 'struct') return true;
  const isRespelled = element?.builtin === true && element.format === 'quantity';
  const holdsLate = (value: Value): boolean =>
    isLate(value) ||
    (typeof value === 'object' &&
      value !== null &&
      !(value instanceof Unknown) &&
      Object.values(value).some(holdsLate));
  return Object.values(map).some((value) => holdsLate(value) || (isRespelled && value instanceof Unknown));
}

export function settle(normalised: ValueMap, kind: Kind, minor: number): Settled {
  const typeName = kind.origin === 'builtin' ? kind.schema.name : undefined;
  const settler = new Settler(typeName, minor);
  const object = normalised.status === undefined ? normalised : without(normalised, 'status');
  const manifest = settler.value(object, providerSchema(kind, minor)) as ValueMap;
  // Any controller may add its own.
  if (valueAt(manifest, 'metadata', 'finalizers') !== undefined) settler.computed.add('metadata.finalizers');
  return { manifest, computedFields: [...settler.computed], replaceOn: immutablePart(normalised, typeName) };
}
