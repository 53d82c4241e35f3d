/**
 * A binding's constructor formats a whole stack trace for each of its nested blocks, used or not, which is a fifth of
 * a raw synth. Call this before that constructor, and what it returns in a `finally` after it.
 */
export function pauseCreationTraces(): () => void {
  const { captureStackTrace } = Error;
  Reflect.set(Error, 'captureStackTrace', skipTrace);
  return () => Reflect.set(Error, 'captureStackTrace', captureStackTrace);
}

export function withoutCreationTraces<T>(create: () => T): T {
  const resume = pauseCreationTraces();
  try {
    return create();
  } finally {
    resume();
  }
}

function skipTrace(): void {}
