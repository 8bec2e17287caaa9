import { show } from '../checks.ts';

const MAX_DEPTH = 100;

/** Copies what a state dict may hold, and refuses the rest by its path rather than saving a husk of it. */
export function copyPlain<Value>(value: Value, path: string, depth = 0): Value {
  if (Object(value) !== value) return value;
  if (depth > MAX_DEPTH) {
    throw new RangeError(
      `Cannot save ${path.slice(0, 80)}...: it contains itself, or is over ${MAX_DEPTH} levels deep.`,
    );
  }
  if (ArrayBuffer.isView(value)) return structuredClone(value);
  if (Array.isArray(value)) return value.map((item, index) => copyPlain(item, `${path}[${index}]`, depth + 1)) as Value;
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new TypeError(
      `Cannot save ${path}: it is ${show(value)}. Keep only primitives, arrays, typed arrays and plain objects there.`,
    );
  }
  const entries = Object.entries(value as object);
  return Object.fromEntries(entries.map(([key, item]) => [key, copyPlain(item, `${path}.${key}`, depth + 1)])) as Value;
}
