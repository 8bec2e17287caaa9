import { inspect } from 'node:util';

const MAX_NAME_LENGTH = 1000;
// A day; timers overflow at 24 of them.
const MAX_SECONDS = 86_400;

export function checkStep(step: number): number {
  if (Number.isSafeInteger(step) && step >= 0) return step;
  throw new RangeError(`A step must be a whole number from 0 up, not ${inspect(step)}.`);
}

export function checkName(name: string): string {
  if (typeof name === 'string' && name !== '' && name.length <= MAX_NAME_LENGTH) return name;
  const shown = inspect(name, { maxStringLength: 40 });
  throw new TypeError(`A logged value needs a name of 1 to ${MAX_NAME_LENGTH} characters, not ${shown}.`);
}

/** Checks an option given in seconds. */
export function toMilliseconds(option: string, seconds: number): number {
  if (typeof seconds === 'number' && seconds > 0 && seconds <= MAX_SECONDS) return Math.ceil(seconds * 1000);
  throw new RangeError(`${option} must be above 0 and at most ${MAX_SECONDS}, not ${inspect(seconds)}.`);
}
