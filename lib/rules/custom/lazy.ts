/** Most stacks have no CRD, and most CRDs no CEL, so these load on first use. */
import { once } from '../../core/once';

export const resources = once(() => require('./resource') as typeof import('./resource'));
export const definitions = once(() => require('./definition') as typeof import('./definition'));
export const celRules = once(() => require('./cel-rules') as typeof import('./cel-rules'));
export const celDefinitions = once(
  () => require('./definition/expressions') as typeof import('./definition/expressions'),
);
