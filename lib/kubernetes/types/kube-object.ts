import type { Token } from './field-types';
import type { Fit, OrIfGeneric } from './fit';
import type { Kinds as BuiltinKinds, meta } from './generated/types';

/** A Kubernetes object as plain data. Tokens may stand anywhere in it. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type KubeObject = { [key: string]: any };

/** The types of custom resources, by `'apiVersion kind'`. `cdktf-safe-k8s types` fills it in. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface CustomKinds {}

interface Kinds extends BuiltinKinds, CustomKinds {}

type ApiVersionIn<Name> = Name extends `${infer ApiVersion} ${string}` ? ApiVersion : never;
type KindIn<Name> = Name extends `${string} ${infer Kind}` ? Kind : never;

/** An object whose kind the compiler doesn't know. The words are for the editor to offer. */
interface AnyKind extends KubeObject {
  apiVersion?: ApiVersionIn<keyof Kinds> | (string & {}) | Token | null;
  kind?: KindIn<keyof Kinds> | (string & {}) | Token | null;
  metadata?: meta.v1.ObjectMeta | null;
}

/** A kind's type, if `Name` stands for exactly one. */
type KindNamed<Name, All = Name> = [Name] extends [never]
  ? AnyKind
  : Name extends keyof Kinds
    ? [All] extends [Name]
      ? Kinds[Name]
      : AnyKind
    : AnyKind;

type ShapeOf<T> = T extends { readonly apiVersion?: infer ApiVersion; readonly kind?: infer Kind }
  ? KindNamed<`${Extract<ApiVersion, string>} ${Extract<Kind, string>}`>
  : AnyKind;

/**
 * An object that is checked against its `apiVersion` and `kind`, where those are literal and have a type, or else an
 * `Other`. The compiler infers `T` from the object itself, through the first branch.
 */
export type TypedObject<T, Other = unknown> = OrIfGeneric<
  KubeObject,
  keyof T extends never
    ? T
    : NoInfer<T extends unknown ? Fit<T, keyof T extends keyof Other ? Other : ShapeOf<T>> : never>
>;
