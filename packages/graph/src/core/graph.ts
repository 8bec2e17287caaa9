/** The type of a value's elements. */
export type DType = 'float32' | 'int32' | 'bool' | 'complex64';

/** All that is known of a value before a graph runs. */
export interface Type {
  readonly shape: readonly number[];
  readonly dtype: DType;
}

/** The settings of a node: numbers, strings, booleans and lists of them, and for a scan its body. */
export type Attrs = Readonly<Record<string, unknown>>;

/** One use of an op. Its inputs are the numbers of earlier values. */
export interface GraphNode {
  readonly op: string;
  readonly inputs: readonly number[];
  readonly attrs: Attrs;
  readonly outputs: readonly Type[];
  /** What an error calls the place that the node came from, such as a layer. */
  readonly origin?: string;
}

/**
 * A pure function from inputs and state to outputs and new state. Values are numbered from 0: the inputs, the state,
 * and then the outputs of each node. A node comes after those that it reads.
 */
export interface Graph {
  readonly inputs: readonly Type[];
  readonly state: readonly Type[];
  readonly nodes: readonly GraphNode[];
  readonly outputs: readonly number[];
  /** For each entry of the state, the value that it holds afterwards. */
  readonly updates: readonly number[];
}

/** The type of each value of a graph, by its number. */
export function valueTypes({ inputs, state, nodes }: Graph): Type[] {
  return [...inputs, ...state, ...nodes.flatMap(({ outputs }) => outputs)];
}
