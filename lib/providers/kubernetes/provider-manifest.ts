import type { Path } from '../../core/path';
import { rewriteEntries, rewriteItems, withDefaults, without } from '../../core/rewrite';
import { isUnknownKey, keyValue, Unknown } from '../../core/unknown';
import { holdsNullOrUnknown, isMap, own, put, unknownsIn, type Value, valueAt, type ValueMap } from '../../core/value';
import type { Kind } from '../../kubernetes/kind';
import { gatedOffFields } from '../../kubernetes/normalise/feature-gates';
import { storageOf } from '../../kubernetes/normalise/storage';
import { OBJECT_META } from '../../kubernetes/normalise/stored-form';
import type { Gate } from '../../schema/builtin/feature-gates';
import { innerSchema, propertiesOf } from '../../schema/inner-schema';
import type { Schema } from '../../schema/schema';
import { COMPUTED_FIELDS } from './computed-fields';
import { DEPENDENT_DEFAULTS } from './dependent-defaults';
import { isOpen, providerSchema, providerType } from './provider-type';
import {
  hasKeyUnknownAtPlan,
  isCollection,
  isUnknownAtPlan,
  looseToken,
  mayBeRewritten,
  scalarToken,
  untyped,
} from './tokens-in-manifest';

/**
 * Spells out the defaults that a CRD gives one struct, where the provider would otherwise carry over a wrong value
 * from the last state. In a struct that is always there, a default that the provider takes whole is the same in every
 * state, and stays left out: so `spec.replicas` is still free for an autoscaler.
 */
function withCrdDefaults(struct: ValueMap, schema: Schema, path: Path): ValueMap {
  const isAlwaysThere =
    path.length === 0 || (path.length === 1 && path[0] === 'spec') || typeof path.at(-1) === 'number';
  let copy: ValueMap | undefined;
  for (const key of Object.keys(propertiesOf(schema) ?? {})) {
    const field = innerSchema(schema, key);
    if (field?.default === undefined || (own(struct, key) ?? null) !== null) continue;
    const isTakenWhole = providerType(field) !== 'struct' && !isOpen(field);
    if ((isAlwaysThere && isTakenWhole) || (path.length === 0 && key === 'status')) continue;
    put((copy ??= { ...struct }), key, field.default);
  }
  return copy === undefined || Object.keys(struct).some(isUnknownKey) ? struct : copy;
}

/** What `kubernetes_manifest` must be given so that an object applies, the next plan is empty, and the next edit applies. */
export interface ProviderManifest {
  readonly manifest: ValueMap;
  /** Beside the provider's default ones and the user's own. */
  readonly computedFields: readonly string[];
  /** The fields that the server drops unless a feature gate is switched on. */
  readonly gatedOff: readonly { readonly path: Path; readonly gate: Gate }[];
}

/** What can be a step in `computed_fields`. */
export const IDENTIFIER = /^[A-Za-z_][\w-]*$/;
/** From here on the provider writes a number into an int-or-string field with an exponent. */
const LONG_NUMBER = 1e10;

/** One walk over one object, along the type that the provider gives it. */
class ManifestBuilder {
  readonly computed = new Set<string>();
  readonly gatedOff: { path: Path; gate: Gate }[] = [];
  private readonly path: (string | number)[] = [];
  /** The schemas of the lists around the current value, and undefined for each map. */
  private readonly around: (Schema | undefined)[] = [];
  /** A typed list or map can't hold an untyped unknown, so the outermost must become one itself. */
  private holdsUntyped = false;

  constructor(
    private readonly typeName: string | undefined,
    private readonly minor: number,
  ) {}

  /** Whether a list or map of a fixed element type lies around the current value. */
  private get isInTyped(): boolean {
    return this.around.some((list) => !isOpen(list));
  }

  value(value: Value, schema: Schema | undefined): Value | undefined {
    if (typeof value !== 'object') {
      const isLong = typeof value !== 'string' && Math.abs(Number(value)) >= LONG_NUMBER;
      return isLong && providerType(schema) === 'string' ? String(value) : value;
    }
    // The provider never sends a null, and plans it again for ever.
    if (value === null) return undefined;
    if (value instanceof Unknown) return this.token(value, schema);
    const type = providerType(schema);
    if (schema === undefined || !isCollection(type)) {
      return type === 'dynamic' && !holdsNullOrUnknown(value) ? value : this.loose(value, type === undefined);
    }
    if (type === 'struct') return isMap(value) ? this.struct(value, schema) : value;
    return this.collection(value, schema);
  }

  private at(step: string | number, value: Value, schema: Schema | undefined): Value | undefined {
    this.path.push(step);
    const built = this.value(value, schema);
    this.path.pop();
    return built;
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
    this.holdsUntyped ||= this.isInTyped && !token.knownAtPlan;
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
    if (isUnknownKind && Object.values(value).some(isUnknownAtPlan)) this.computeIfSmall(value);
    return rewriteEntries(value, inner);
  }

  private collection(value: Value[] | ValueMap, schema: Schema): Value {
    const isList = Array.isArray(value);
    const element = innerSchema(schema, isList ? 0 : '');
    const buildElement = (item: Value, step: string | number): Value | undefined =>
      typeof item === 'string' ? item : this.at(step, item, element);
    this.around.push(isList ? schema : undefined);
    const built = isList ? rewriteItems(value, buildElement) : rewriteEntries(value, buildElement);
    this.around.pop();
    if (!isList) this.finishMap(value, element);
    if (!this.holdsUntyped || this.isInTyped) return built;
    this.holdsUntyped = false;
    this.compute();
    return untyped(built);
  }

  /**
   * The provider can't find a map's entries in the last manifest. So it keeps the old value for whatever is unknown
   * in one, and for a field that has been removed from one.
   */
  private finishMap(map: ValueMap, element: Schema | undefined): void {
    const tokens = unknownsIn(map);
    const innermost = providerType(element) === 'list' ? innerSchema(element, 0) : element;
    const isRespelled = tokens.length > 0 && element?.builtin && element.format === 'quantity';
    const isPartlyUnknownAtPlan = tokens.some(isUnknownAtPlan);
    if (isPartlyUnknownAtPlan || isRespelled || providerType(innermost) === 'struct') this.compute();
    if (isPartlyUnknownAtPlan) this.holdsUntyped ||= isOpen(element) || (this.isInTyped && hasKeyUnknownAtPlan(map));
  }

  private struct(written: ValueMap, schema: Schema): ValueMap {
    const name = (schema.builtin && schema.name) || '';
    const { defaults } = storageOf(name);
    // Admission has the last word on a Pod's containers, and an edit replaces them anyway.
    const spells = this.typeName !== 'core.v1.Pod' || name === 'core.v1.PodSpec';
    let spelled = schema.builtin ? written : withCrdDefaults(written, schema, this.path);
    if (spells) spelled = DEPENDENT_DEFAULTS[name]?.(written, this.minor) ?? spelled;

    gatedOffFields(written, name, this.path, this.minor).forEach(([key, gate]) => {
      this.gatedOff.push({ path: [...this.path, key], gate });
      this.compute([key]);
    });

    let holdsUnknownAtPlan = false;
    const built = rewriteEntries(spelled, (value, key) => {
      if (isUnknownKey(key)) this.tokenKey(key);
      if (typeof value === 'string' || typeof value === 'boolean') return value;
      const inner = innerSchema(schema, key);
      if (value instanceof Unknown) {
        holdsUnknownAtPlan ||= !value.knownAtPlan;
        if (inner && mayBeRewritten(value, schema, key, inner)) this.compute([key]);
      }
      const constants = spells && defaults && own(defaults, key);
      return this.at(key, constants && isMap(value) ? withDefaults(value, constants) : value, inner);
    });
    if (holdsUnknownAtPlan && name !== OBJECT_META) this.computeIfSmall(spelled);
    return COMPUTED_FIELDS[name]?.(built, this.compute) ?? built;
  }

  private tokenKey(key: string): void {
    this.compute();
    if (isUnknownAtPlan(keyValue(key))) this.holdsUntyped ||= this.isInTyped;
  }

  /**
   * Where an update adds a field that is unknown at plan, the provider plans the old null for it, and then fails on
   * the difference, unless the struct around it is computed. That is worth its price where the struct hides little.
   */
  private computeIfSmall(struct: ValueMap): void {
    const isFlat = !Object.values(struct).some((value) => isMap(value) || Array.isArray(value));
    if (isFlat && this.path.length > 1 && struct.image === undefined) this.compute();
  }
}

export function toProviderManifest(normalised: ValueMap, kind: Kind, minor: number): ProviderManifest {
  const typeName = kind.origin === 'builtin' ? kind.schema.name : undefined;
  const builder = new ManifestBuilder(typeName, minor);
  const object = normalised.status === undefined ? normalised : without(normalised, 'status');
  const manifest = builder.value(object, providerSchema(kind, minor)) as ValueMap;
  // Any controller may add its own.
  if (valueAt(manifest, 'metadata', 'finalizers') !== undefined) builder.computed.add('metadata.finalizers');
  const { computed, gatedOff } = builder;
  return { manifest, computedFields: [...computed], gatedOff };
}
