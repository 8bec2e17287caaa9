import type * as tf from '@tensorflow/tfjs';
import { AttributeKind, DType, nativeBackend } from '../../native/binding.ts';
import { currentData } from '../running/residence.ts';
import type { TraceNode } from './trace.ts';

/** Computes a node eagerly from the handles of its inputs. The caller owns the handles that come back. */
export function evaluate(node: TraceNode, inputs: number[], args: readonly tf.Tensor[]): number[] {
  const { binding } = nativeBackend();
  switch (node.kind) {
    case 'op':
      return binding.executeOp(node.op, node.attributes, inputs, node.outputs.length).map(({ id }) => id);
    case 'argument':
      return [duplicateHandle(args[node.position]!.dataId).id];
    case 'variable':
      return [duplicateHandle(currentData(node.variable)).id];
    case 'constant':
      return [binding.createTensor(node.outputs[0]!.shape, node.outputs[0]!.dtype, node.data)];
    case 'numbers':
      return node.current.map((number) => binding.createTensor([], DType.float32, Float32Array.of(number)));
    case 'seed':
      return [binding.createTensor([2], DType.int32, Int32Array.from(node.current))];
  }
}

/** A new handle on the same memory, so that two tensors which share their data can be told apart. */
export function duplicateHandle(dataId: object): { id: number; shape: number[]; dtype: number } {
  const backend = nativeBackend();
  const attributes = [{ name: 'T', type: AttributeKind.type, value: backend.tensorMap.get(dataId).dtype }];
  const inputs = backend.getInputTensorIds([{ dataId } as tf.TensorInfo]);
  return backend.binding.executeOp('Identity', attributes, inputs, 1)[0]!;
}
