import type * as tf from '@tensorflow/tfjs';

export function checkWidth(owner: string, x: tf.Tensor, width: number): void {
  if (x.shape?.at(-1) === width) return;
  const given = x.shape ? `the shape [${x.shape.join(', ')}]` : 'no tensor';
  throw new RangeError(`${owner} takes a tensor whose last axis has the size ${width}, but got ${given}.`);
}
