import type { Elements } from '@x/graph';

/** The runs that the present caller will wait for. Without one, nothing may run on an asynchronous executor. */
let runs: Promise<unknown>[] | undefined;

export const canWait = (): boolean => runs !== undefined;

/** Gives `arrays`, which will hold the results by the time that the caller has waited. */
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

/** Lets compiled functions in `body` run on an asynchronous executor. Their tensors have values once `ready` resolves. */
export function waiting<Result>(body: () => Result): { result: Result; ready?: Promise<unknown> } {
  const own: Promise<unknown>[] = [];
  const result = collecting(own, body);
  return { result, ready: own.length > 0 ? Promise.all(own) : undefined };
}

/** For a step's own code, which uses what it computes at once. */
export const withoutWaiting = <Result>(body: () => Result): Result => collecting(undefined, body);

/**
 * Goes on at once with a plain value, and later with a promise. The types leave the promise out, as steps give one only
 * on a browser's GPU, where their callers await them.
 */
export const whenReady = <Value, Result>(value: Value, next: (value: Value) => Result): Result =>
  value instanceof Promise ? (value.then(next) as Result) : next(value);
