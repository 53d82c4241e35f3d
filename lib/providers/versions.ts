import type { Target } from '../core/target';
import { NEWEST_MINOR } from '../schema/builtin';

/** The provider versions are those that the prebuilt bindings pin. */
export const DEFAULT_TARGET: Target = { kubernetes: NEWEST_MINOR, providers: { kubernetes: '2.38.0', helm: '3.1.1' } };
