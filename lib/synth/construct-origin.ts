import type { IConstruct } from 'constructs';
import type { Origin } from '../check/input';
import type { Locator } from '../core/finding';
import { CallSite } from './call-site';

/** Where in the user's program something was written. */
export interface ConstructOrigin extends Pick<Origin, 'propAt'> {
  /** The construct that findings name: the one that the user made. */
  readonly owner: IConstruct;
  /** Absent for a raw resource, whose constructor the library doesn't see. */
  readonly callSite?: CallSite;
  /** For what came from a file. */
  readonly locate?: Locator;
}

/** The origin of what the user's code is calling now. */
export function originOfCall(owner: IConstruct): ConstructOrigin & { readonly callSite: CallSite } {
  return { owner, callSite: new CallSite() };
}
