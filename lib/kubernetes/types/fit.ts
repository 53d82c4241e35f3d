/**
 * A token is typed as `string` or `number` and fits any field, while `'3'` must not fit `replicas`. No plain type
 * takes `string` and refuses `'3'`, so these compare what was written, `T`, with the `Shape` that it should have.
 */

/**
 * Inside a generic function the compiler can't work out a conditional type, and would refuse every value. It then
 * goes by the index's other branch, so that a `Fallback` fits there.
 */
export type OrIfGeneric<Fallback, Type> = Type | { generic: Fallback }[[Type] extends [unknown] ? never : 'generic'];

type ItemOf<Shape> = Shape extends readonly (infer Item)[] ? Item : never;

type FitList<T, Shape> = [ItemOf<Shape>] extends [never] ? Shape : { [Index in keyof T]: Fit<T[Index], ItemOf<Shape>> };

type FitObject<T, Shape> = Shape extends string | Date | readonly unknown[]
  ? Shape
  : string extends keyof Shape
    ? { [Key in keyof T]: Fit<T[Key], Shape[Key & keyof Shape]> }
    : { [Key in keyof Shape]: Key extends keyof T ? Fit<T[Key], Shape[Key]> : Shape[Key] };

/** `Shape`, opened up wherever `T` may hold a token. Where nothing needs that, errors name the shape itself. */
export type Fit<T, Shape> = OrIfGeneric<
  unknown,
  T extends Shape
    ? Shape
    : string extends T
      ? T
      : T extends readonly unknown[]
        ? FitList<T, Shape>
        : T extends object
          ? FitObject<T, Shape>
          : [number, string] extends [T, Shape]
            ? T
            : Shape
>;
