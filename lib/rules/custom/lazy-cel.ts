import { once } from '../../core/once';

/** Most stacks have no CEL in them. */
export const celRules = once(() => require('./cel-rules') as typeof import('./cel-rules'));
export const celDefinitions = once(
  () => require('./definition/expressions') as typeof import('./definition/expressions'),
);
