import { once } from '../core/once';

/** The reader, loaded when a stack first has a file or text to read. */
export const yamlReader = once(() => require('./index') as typeof import('./index'));
