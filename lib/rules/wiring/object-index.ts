import { once } from '../../core/once';
import type { CheckedObject } from '../checked-object';
import { podsOf } from './pods';

/** The objects that are applied together. */
export class ObjectIndex {
  readonly pods = once(() => podsOf(this.all));

  constructor(readonly all: readonly CheckedObject[]) {}
}
