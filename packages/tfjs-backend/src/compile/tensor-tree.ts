import * as tf from '@tensorflow/tfjs';
import { applyToCollection } from '@x/collections';

/** Stands where a tensor was. */
class Slot {
  readonly position: number;
  constructor(position: number) {
    this.position = position;
  }
}

export const tensorMatcher = { is: (value: unknown): value is tf.Tensor => value instanceof tf.Tensor };

/** Takes the tensors out of nested arrays, objects and Maps. */
export function splitTensors(tree: unknown): { tensors: tf.Tensor[]; frame: unknown } {
  const tensors: tf.Tensor[] = [];
  const frame = applyToCollection(tree, tensorMatcher, (tensor) => new Slot(tensors.push(tensor) - 1));
  return { tensors, frame };
}

/** Puts tensors back where `splitTensors` took them out. */
export function joinTensors(frame: unknown, tensors: tf.Tensor[]): unknown {
  return applyToCollection(frame, Slot, ({ position }) => tensors[position]);
}

/** The same text for arguments that one graph can serve: equal but for the numbers in their tensors. */
export function signatureOf(frame: unknown, tensors: tf.Tensor[]): string {
  return JSON.stringify(frame, function (this: Record<string, unknown>, key: string): unknown {
    const value = this[key];
    if (value instanceof Slot) return `${tensors[value.position]!.dtype}[${tensors[value.position]!.shape}]`;
    if (typeof value === 'string') return `'${value}`;
    if (value instanceof Map) return [...value];
    if (typeof value !== 'object' && typeof value !== 'function' && typeof value !== 'symbol') return String(value);
    if (value === null || Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value)))
      return value;
    return `#${identityOf(value as object)}`;
  });
}

const identities = new WeakMap<object, number>();
let nextIdentity = 0;

function identityOf(value: object): number {
  if (!identities.has(value)) identities.set(value, nextIdentity++);
  return identities.get(value)!;
}
