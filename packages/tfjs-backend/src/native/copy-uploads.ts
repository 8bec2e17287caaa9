import type * as tf from '@tensorflow/tfjs';
import { nativeBackend } from './binding.ts';

/** No allocator aligns memory so that this offset lands on a multiple of 64. */
const OFFSET = 4;

/**
 * The addon copies a typed array unless its memory happens to be 64-byte aligned. Then the tensor shares it: reusing
 * the array corrupts the tensor, and TensorFlow's threads may release it off the main thread. So we misalign them all.
 */
export function installCopyingUploads(): void {
  const backend = nativeBackend();
  const { binding } = backend;
  let staging = new WeakRef(new ArrayBuffer(0));

  function createTensor(shape: number[], dtype: number, values: tf.backend_util.BackendValues): number {
    if (!ArrayBuffer.isView(values)) return binding.createTensor(shape, dtype, values);
    let buffer = staging.deref();
    if (!buffer || buffer.byteLength < values.byteLength + OFFSET) {
      buffer = new ArrayBuffer(values.byteLength + OFFSET);
      staging = new WeakRef(buffer);
    }
    const copy = new (values.constructor as Float32ArrayConstructor)(buffer, OFFSET, values.length);
    copy.set(values);
    return binding.createTensor(shape, dtype, copy);
  }
  backend.binding = Object.create(binding, { createTensor: { value: createTensor } });
}
