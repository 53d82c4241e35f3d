import { once } from '../../core/once';

/** The checks of releases and all that reads charts, loaded when a stack first has a release. */
export const helmChecks = once(() => require('./index') as typeof import('./index'));
