// The library words its errors for programmers. Those go to the console, and the visitor gets one of these.
const MESSAGES = {
  device: 'This browser cannot train on the chosen device. Choose another one.',
  digits: 'The pictures of digits could not be loaded. Check your connection, and try again.',
  insecure: 'This page can save its progress only at an https:// address, or on localhost.',
  full: 'The browser has no room left to save the run. Free some space, and try again.',
  denied: 'The browser does not let this page save its run. Allow this site to store data, and try again.',
  damaged: 'The saved run cannot be read. Choose Start over to train a new one.',
  other: 'Something went wrong. Try again, or choose Start over.',
};

/** An error that is already worded for the visitor. */
class Problem extends Error {}

/** Makes a handler that gives any failure of a promise the same explanation. */
export function blaming(kind: keyof typeof MESSAGES): (cause: unknown) => never {
  return (cause) => {
    throw new Problem(MESSAGES[kind], { cause });
  };
}

export const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

export function explain(error: Error): string {
  if (error instanceof Problem) return error.message;
  if (!isSecureContext) return MESSAGES.insecure;
  for (let cause: unknown = error; cause instanceof Error; cause = cause.cause) {
    if (cause.name === 'QuotaExceededError') return MESSAGES.full;
    if (cause.name === 'SecurityError') return MESSAGES.denied;
  }
  return codeOf(error) === 'EDAMAGED' ? MESSAGES.damaged : MESSAGES.other;
}
