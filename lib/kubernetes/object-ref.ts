/** Names one object. The kind of a Helm release is `'HelmRelease'`. */
export interface ObjectRef {
  /** Such as `'Secret'`. */
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

/** Names a kind, or some of its objects. */
export type ObjectPattern = Pick<ObjectRef, 'kind'> & Partial<ObjectRef>;
