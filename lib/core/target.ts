/** The versions that a configuration must work with. */
export interface Target {
  /** The minor version: 31 for Kubernetes 1.31. It may lie outside the bundled versions. */
  readonly kubernetes: number;
  /** The releases that the stack asks for, such as `3.1.0`. */
  readonly providers: { readonly kubernetes: string; readonly helm: string };
}
