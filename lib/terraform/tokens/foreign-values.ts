import { Construct } from 'constructs';
import { isRecord } from '../../core/value';

export interface Refusal {
  readonly what: string;
  readonly fix: string;
}

const FIXES: Readonly<Record<string, string>> = {
  Map: 'use Object.fromEntries(map).',
  Set: 'use [...set].',
  Date: 'write the text that you mean, such as date.toISOString().',
  RegExp: 'use its source.',
  Promise: 'await it before you build the stack.',
  Uint8Array: "use .toString('base64'), or put it in a ConfigMapVolume, SecretVolume or SafeSecret.",
};

/** Why an object is not data, if it isn't. It goes by tag, since under jest prototypes differ from ours. */
export function refusalOf(object: object): Refusal | undefined {
  const tag = isRecord(object) ? 'Object' : Object.prototype.toString.call(object).slice('[object '.length, -1);
  if (tag !== 'Object' && tag !== 'Module') return { what: `A ${tag}`, fix: FIXES[tag] ?? 'use plain data.' };
  if (!('node' in object) || !Construct.isConstruct(object)) return undefined;
  return { what: 'A construct', fix: 'use one of its attributes, such as variable.value.' };
}

const TIME_FIELD = /(^t|T)ime(stamp)?$/;

/** The JSON form of a client library's model, and of a Date in one of Kubernetes' time fields. */
export function jsonFormOf(object: object, key: string | number | undefined): unknown {
  if (!('toJSON' in object) || typeof object.toJSON !== 'function' || ArrayBuffer.isView(object)) return object;
  if (!('getTime' in object)) return object.toJSON();
  return TIME_FIELD.test(String(key)) ? String(object.toJSON()).replace('.000Z', 'Z') : object;
}
