import * as tf from '@tensorflow/tfjs';
import { hasStockGradient, type TapeNode } from '@x/tfjs-patches/internal';

/** What the code put on the tape, between the tensors that it was given and those that it gave. */
export class RegionTape {
  readonly inputs: (tf.Tensor | undefined)[];
  readonly nodes: TapeNode[];
  readonly outputs: (tf.Tensor | undefined)[];
  readonly variables: tf.Variable[];
  readonly #kernels: string[];

  constructor(inputs: (tf.Tensor | undefined)[], nodes: TapeNode[], outputs: (tf.Tensor | undefined)[]) {
    this.inputs = inputs;
    this.nodes = nodes;
    this.outputs = outputs;
    this.variables = [...new Set(variablesOn(nodes))];
    this.#kernels = [...new Set(nodes.map(({ kernelName }) => kernelName))];
  }

  /** The user may register another gradient for a kernel at any time. */
  get hasStockGradients(): boolean {
    return this.#kernels.every(hasStockGradient);
  }
}

/** Stands on the tape for all that a shortcut put there. */
export interface RegionEntry extends TapeNode {
  /** The cached region's tape, whose identity goes into the cache key of the backward pass. */
  attrs: RegionTape;
  /** The tape that gradients are computed from. It differs from `attrs` only in checking mode. */
  tape: RegionTape;
  /** The tensors that this call passed to the region. */
  given: readonly (tf.Tensor | undefined)[];
}

/** The variables that the ops on a tape have read. Some may be there several times. */
export function variablesOn(tape: TapeNode[]): tf.Variable[] {
  const found: tf.Variable[] = [];
  for (const { inputs, attrs } of tape) {
    if (attrs instanceof RegionTape) for (const variable of attrs.variables) found.push(variable);
    for (const name in inputs) if (inputs[name] && 'assign' in inputs[name]) found.push(inputs[name] as tf.Variable);
  }
  return found;
}

/** The tape with each skipped stretch in full. */
export function unfold(tape: TapeNode[]): TapeNode[] {
  const link = (x: tf.Tensor | undefined, y: tf.Tensor | undefined): TapeNode[] =>
    x && y
      ? [{ kernelName: tf.Identity, inputs: { x }, outputs: [y], saved: [], gradient: ([dy]) => ({ x: () => dy! }) }]
      : [];
  return tape.flatMap((entry) => {
    if (!(entry.attrs instanceof RegionTape)) return entry;
    const { given, tape: own } = entry as RegionEntry;
    const { inputs, nodes, outputs } = own;
    return [
      ...inputs.flatMap((input, i) => link(given[i], input)),
      ...nodes,
      ...outputs.flatMap((output, i) => link(output, entry.outputs[i])),
    ];
  });
}
