/** What the generated types are made of. Every field is optional there: synth reports what is missing. */

/** cdktf's IResolvable, by the one member that no Kubernetes field shares. */
export interface Token {
  /** @deprecated Not a field of Kubernetes: it lets a cdktf token stand for the whole object. */
  readonly creationStack: readonly string[];
}

/** A token fits by inheritance, since in a union with one the compiler stops suggesting the field that was meant. */
export type Fields = Partial<Token>;

export type Text = string | Token;
export type Flag = boolean | Token;
export type Numeric = number | bigint | Token;
export type Time = string | Date | Token;
/** Any string fits, as a token must. The words are for the editor to offer. */
export type OneOf<Word> = Word | (string & {}) | Token;
export type ListOf<Item> = readonly (Item | null | undefined)[] | Token;
export type MapOf<Item> = { readonly [key: string]: Item | null | undefined } | Token;
/** Anything fits. `Known` is for the editor to offer. */
export type Offer<Known> = Known | NonNullable<unknown> | null | undefined;
