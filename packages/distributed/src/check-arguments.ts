import { inspect } from '@x/platform';

const REDUCE_OPS = ['sum', 'min', 'max'] as const;
const REDUCIBLE = ['Float32Array', 'Float64Array', 'Int32Array'];

const brief = (value: unknown): string => inspect(value, { depth: 0, maxArrayLength: 3, maxStringLength: 20 });

export function checkAllReduce(values: unknown, op: unknown): void {
  // The tag, unlike instanceof, knows an array from another realm.
  if (!ArrayBuffer.isView(values) || !REDUCIBLE.includes((values as Int32Array)[Symbol.toStringTag])) {
    throw new TypeError(`allReduce takes a Float32Array, Float64Array or Int32Array, but got ${brief(values)}.`);
  }
  if (!REDUCE_OPS.some((known) => known === op)) {
    throw new RangeError(`allReduce's op must be one of ${REDUCE_OPS.join(', ')}, but got ${brief(op)}.`);
  }
}

export function checkBroadcast(values: unknown, root: number, worldSize: number): void {
  if (!ArrayBuffer.isView(values)) {
    throw new TypeError(`broadcast takes a typed array, but got ${brief(values)}. Use allGather for other values.`);
  }
  if (!Number.isInteger(root) || root < 0 || root >= worldSize) {
    throw new RangeError(`broadcast's root must be a rank from 0 to ${worldSize - 1}, but got ${brief(root)}.`);
  }
}
