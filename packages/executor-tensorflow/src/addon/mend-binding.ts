import { NodeError } from '@x/graph';
import { causeOf } from '../library/errors.ts';
import { Code } from '../library/signatures.ts';
import type { Binding } from './binding.ts';

/** No allocator aligns memory so that this offset lands on a multiple of 64. */
const OFFSET = 4;
const TYPE_ATTRIBUTE = 4;

/**
 * The addon's functions, with errors that give only their cause, and uploads that always copy. The addon shares a typed
 * array that happens to be 64-byte aligned: reusing the array then corrupts the tensor, and TensorFlow's threads may
 * release it off the main thread. So we misalign them all.
 */
export function mendBinding(binding: Binding): Binding {
  let staging = new WeakRef(new ArrayBuffer(0));

  const createTensor: Binding['createTensor'] = (shape, dtype, values) => {
    if (!ArrayBuffer.isView(values)) return binding.createTensor(shape, dtype, values);
    if (dtype === Code.complex64) {
      // The addon cannot upload these.
      const pairs = createTensor([...shape, 2], Code.float32, values);
      const [cast] = binding.executeOp('Bitcast', [{ name: 'type', type: TYPE_ATTRIBUTE, value: dtype }], [pairs], 1);
      binding.deleteTensor(pairs);
      return cast!.id;
    }
    let buffer = staging.deref();
    if (!buffer || buffer.byteLength < values.byteLength + OFFSET) {
      buffer = new ArrayBuffer(values.byteLength + OFFSET);
      staging = new WeakRef(buffer);
    }
    const copy = new (values.constructor as Float32ArrayConstructor)(buffer, OFFSET, (values as Float32Array).length);
    copy.set(values as Float32Array);
    return binding.createTensor(shape, dtype, copy);
  };

  const executeOp: Binding['executeOp'] = (name, attributes, inputs, outputs) => {
    try {
      return binding.executeOp(name, attributes, inputs, outputs);
    } catch (error) {
      throw new NodeError(causeOf((error as Error).message));
    }
  };
  return Object.create(binding, { createTensor: { value: createTensor }, executeOp: { value: executeOp } }) as Binding;
}
