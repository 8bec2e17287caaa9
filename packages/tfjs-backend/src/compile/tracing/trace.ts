import type * as tf from '@tensorflow/tfjs';
import type { OpAttribute } from '../../native/binding.ts';

/** One output of a node. */
export interface Value {
  node: TraceNode;
  index: number;
  shape: number[];
  dtype: number;
}

export type Source =
  | { kind: 'op'; op: string; attributes: OpAttribute[] }
  | { kind: 'argument'; position: number }
  /** The value that a variable had when the step began. */
  | { kind: 'variable'; variable: tf.Variable }
  | { kind: 'constant'; data: tf.TypedArray; dataId?: object }
  /** Numbers that JavaScript supplies on every call: float scalars, or the two integers of one seed. */
  | { kind: 'numbers' | 'seed'; read: () => number[]; current: number[] };

export type TraceNode = Source & {
  /** The node's place in the trace. */
  id: number;
  inputs: Value[];
  outputs: Value[];
  /** Whether its value can differ from one call to the next. */
  varies: boolean;
};

/** A hint that one in-place op takes `variables` from the values `before` to the values `after`. */
export interface FusedUpdate {
  op: string;
  attributes: OpAttribute[];
  variables: tf.Variable[];
  inputs: Value[];
  before: Value[];
  after: Value[];
}

/** One run of a step as a pure function, from arguments and variables to results and new values of variables. */
export interface Trace {
  /** Each node comes after its inputs. */
  nodes: TraceNode[];
  results: Value[];
  writes: Map<tf.Variable, Value>;
  fusedUpdates: FusedUpdate[];
  /** The trace stands for a call only while all of these hold. */
  assumptions: (() => boolean)[];
  /** The data of constants that belong to tensors which outlive the step. */
  captured: object[];
}
