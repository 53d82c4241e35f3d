const PREFIX = 'cdktf-safe-k8s.';
/** Raise this when the shape of anything behind a shared symbol changes. */
const SHAPE = '.2';

/** A key under which all copies of the library in one process find what the others put on a construct. */
export function sharedSymbol(name: string): symbol {
  return Symbol.for(PREFIX + name + SHAPE);
}

/** Whether a copy of the library that this one can't work with has put something on this object. */
export function hasForeignSymbol(object: object): boolean {
  return Object.getOwnPropertySymbols(object).some(
    ({ description = '' }) => description.startsWith(PREFIX) && !description.endsWith(SHAPE),
  );
}
