import type { Crd, CrdVersion } from '../schema/crd';
import type { Schema } from '../schema/schema';

/** What synth knows about an object's kind. */
export type Kind =
  | { readonly origin: 'builtin'; readonly namespaced: boolean; readonly schema: Schema }
  | { readonly origin: 'custom'; readonly namespaced?: boolean; readonly crd: Crd; readonly version: CrdVersion }
  | { readonly origin: 'unknown'; readonly namespaced?: undefined };
