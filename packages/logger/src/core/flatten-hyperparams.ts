import { inspect } from 'node:util';

const MAX_DEPTH = 32;
const MAX_ENTRIES = 10_000;

/** Numbers are finite here: JSON and TensorBoard's HParams view hold NaN and Infinity only as text. */
export type Hyperparam = string | number | boolean;
export type Hyperparams = ReadonlyMap<string, Hyperparam>;

/** Turns `{ optimizer: { lr: 0.1 } }` into `optimizer/lr: 0.1`. Arrays and instances of classes become text. */
export function flattenHyperparams(params: object, separator: string): Hyperparams {
  if (typeof params !== 'object' || params === null || Array.isArray(params)) {
    throw new TypeError('logHyperparams takes an object, such as { lr: 0.01 }.');
  }
  const flat = new Map<string, Hyperparam>();
  let visited = 0;

  function visit(group: object, prefix: string, depth: number): void {
    if (depth > MAX_DEPTH) {
      throw new RangeError(`Hyperparameters nest deeper than ${MAX_DEPTH} levels at "${prefix}". Is there a cycle?`);
    }
    for (const [key, value] of group instanceof Map ? group : Object.entries(group)) {
      const name = prefix + String(key);
      if (++visited > MAX_ENTRIES) throw new RangeError(`Log at most ${MAX_ENTRIES} hyperparameters at once.`);
      if (value === undefined) continue;
      if (isGroup(value)) visit(value, name + separator, depth + 1);
      else if (flat.has(name)) throw new TypeError(`Two hyperparameters flatten to "${name}". Rename one.`);
      else flat.set(name, toHyperparam(value));
    }
  }

  visit(params, '', 1);
  return flat;
}

function isGroup(value: unknown): value is object {
  if (value instanceof Map) return value.size > 0;
  if (typeof value !== 'object' || value === null) return false;
  return [Object.prototype, null].includes(Object.getPrototypeOf(value)) && Object.keys(value).length > 0;
}

function toHyperparam(value: unknown): Hyperparam {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  if (typeof value === 'function') return value.name || 'function';
  if (typeof value === 'bigint') return String(value);
  return inspect(value, { depth: Array.isArray(value) ? 3 : 0, breakLength: Infinity, compact: true });
}
