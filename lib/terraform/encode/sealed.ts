import type { IResolvable, IResolveContext } from 'cdktf';

/**
 * Hands finished output past cdktf, which would otherwise search it for tokens again, slowly and at times wrongly.
 * cdktf does not walk what a post-processor returns, so each pass takes off one seal.
 */
class Sealed implements IResolvable {
  readonly creationStack: string[] = [];

  constructor(private readonly content: unknown) {}

  resolve(context: IResolveContext): undefined {
    context.registerPostProcessor(this);
  }

  postProcess(): unknown {
    return this.content;
  }
}

/** A stack resolves each resource's JSON twice, and its HCL once. */
export function seal(content: unknown, passes: number): unknown {
  return passes === 0 ? content : new Sealed(seal(content, passes - 1));
}
