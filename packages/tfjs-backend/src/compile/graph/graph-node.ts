import type * as tf from '@tensorflow/tfjs';
import { AttributeKind, DType, type OpAttribute } from '../../native/binding.ts';

/** A node of a TensorFlow graph. An input is `name:index`, or `^name` for a node that must merely run first. */
export interface GraphNode {
  name: string;
  op: string;
  inputs: string[];
  attributes: OpAttribute[];
  /** The value of a Const. */
  tensor?: { dtype: number; shape: number[]; data: tf.TypedArray };
}

export function typeAttribute(name: string, dtype: number): OpAttribute {
  return { name, type: AttributeKind.type, value: dtype };
}

export function placeholder(name: string, dtype: number, shape: number[]): GraphNode {
  const attributes = [typeAttribute('dtype', dtype), { name: 'shape', type: AttributeKind.shape, value: shape }];
  return { name, op: 'Placeholder', inputs: [], attributes };
}

/** The addon runs only what a fetch needs, so nodes that have no output hang on one of these. */
export function afterAll(name: string, nodes: string[]): GraphNode {
  const tensor = { dtype: DType.int32, shape: [], data: Int32Array.of(0) };
  const inputs = nodes.map((node) => `^${node}`);
  return { name, op: 'Const', inputs, attributes: [typeAttribute('dtype', DType.int32)], tensor };
}
