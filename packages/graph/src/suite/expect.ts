import type { Elements } from '../core/executor.ts';

const TOLERANCE = 1e-4;

/** Integers must be equal, and floats within rounding, with NaN and Infinity in the same places. */
export function expectElements(what: string, actual: Elements, expected: Elements | number[]): void {
  if (actual.length !== expected.length || (!Array.isArray(expected) && actual.constructor !== expected.constructor)) {
    throw new Error(
      `${what} is a ${actual.constructor.name} of ${actual.length}, not one of ${expected.length} like ${expected.constructor.name}.`,
    );
  }
  const tolerance = actual instanceof Float32Array ? TOLERANCE : 0;
  const at = expected.findIndex((wanted: number, index: number) => {
    if (!Number.isFinite(wanted)) return !Object.is(actual[index], wanted);
    return !(Math.abs(actual[index]! - wanted) <= tolerance * Math.max(1, Math.abs(wanted)));
  });
  if (at >= 0) throw new Error(`${what} has ${actual[at]} at ${at}, not ${expected[at]}.`);
}

export async function expectFailure(run: () => unknown, message: RegExp): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (message.test((error as Error).message)) return;
    throw new Error(`The error does not match ${message}: ${(error as Error).message}`, { cause: error });
  }
  throw new Error(`There was no error like ${message}.`);
}
