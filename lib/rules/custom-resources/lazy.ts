/** Most stacks have no CRD, and most CRDs no CEL, so these load on first use. */
import { once } from '../../core/once';

export const resources = once(() => require('./resource') as typeof import('./resource'));
export const definitions = once(() => require('../crds') as typeof import('../crds'));
export const celRules = once(() => require('./cel-rules') as typeof import('./cel-rules'));
export const celDefinitions = once(() => require('../crds/expressions') as typeof import('../crds/expressions'));
