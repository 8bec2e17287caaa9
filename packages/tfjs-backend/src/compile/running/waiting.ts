import type { Elements } from '@x/graph';

/** The pending runs that the current caller will await. While it is undefined, no asynchronous executor may be used. */
let runs: Promise<unknown>[] | undefined;

export const canWait = (): boolean => runs !== undefined;

/** Returns `arrays` at once, and fills them when `results` resolves. The caller of `waiting` awaits that. */
export function fillLater(arrays: Elements[], results: Promise<Elements[]>): Elements[] {
  runs!.push(results.then((all) => all.forEach((elements, index) => arrays[index]!.set(elements))));
  return arrays;
}

function collecting<Result>(own: typeof runs, body: () => Result): Result {
  const outer = runs;
  runs = own;
  try {
    return body();
  } finally {
    runs = outer;
  }
}

/** Lets compiled functions in `body` use an asynchronous executor. Their tensors have values once `ready` resolves. */
export function waiting<Result>(body: () => Result): { result: Result; ready?: Promise<unknown> } {
  const own: Promise<unknown>[] = [];
  const result = collecting(own, body);
  return { result, ready: own.length > 0 ? Promise.all(own) : undefined };
}

/** Runs `body` with synchronous executors only. A step's own code needs that, as it uses what it computes at once. */
export const withoutWaiting = <Result>(body: () => Result): Result => collecting(undefined, body);

/**
 * Passes a value to `next` at once, or a promise's value when it resolves. The types leave the promise out, because
 * steps give one only on a browser's GPU, where their callers await them.
 */
export const whenReady = <Value, Result>(value: Value, next: (value: Value) => Result): Result =>
  value instanceof Promise ? (value.then(next) as Result) : next(value);
