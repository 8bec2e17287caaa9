import type * as tf from '@tensorflow/tfjs';
import { AttributeKind, DType, nativeBackend, type OpAttribute } from './binding.ts';

/** Numbers and lists of numbers are integers; floats and element types are wrapped to tell them apart. */
export type Attributes = Record<
  string,
  boolean | string | number | readonly number[] | { float: number } | { type: keyof typeof DType }
>;

export function toOpAttributes(attributes: Attributes): OpAttribute[] {
  return Object.entries(attributes).map(([name, value]) => {
    if (typeof value === 'boolean') return { name, type: AttributeKind.bool, value };
    if (typeof value === 'string') return { name, type: AttributeKind.string, value };
    if (typeof value === 'object' && 'float' in value) return { name, type: AttributeKind.float, value: value.float };
    if (typeof value === 'object' && 'type' in value)
      return { name, type: AttributeKind.type, value: DType[value.type] };
    return { name, type: AttributeKind.int, value };
  });
}

/** Runs a TensorFlow op that tfjs has no kernel for. The gradient tape does not see it. */
export function nativeOp(name: string, inputs: tf.TensorInfo[], attributes: Attributes, outputs = 1): tf.Tensor[] {
  return nativeBackend().executeMultipleOutputs(name, toOpAttributes(attributes), inputs, outputs);
}
