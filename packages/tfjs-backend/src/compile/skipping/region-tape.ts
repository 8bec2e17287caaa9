import * as tf from '@tensorflow/tfjs';
import { hasStockGradient, type TapeNode } from '@x/tfjs-patches/internal';

/** The entries that a region put on the gradient tape, with the region's own input and output tensors. */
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

  /** Whether the entries still have tfjs's or our gradients. The user may register another for a kernel at any time. */
  get hasStockGradients(): boolean {
    return this.#kernels.every(hasStockGradient);
  }
}

/** The single entry that stands on the gradient tape for a whole region, until `unfold` expands it. */
export interface RegionEntry extends TapeNode {
  /** The cached region's tape, whose identity goes into the cache key of the backward pass. */
  attrs: RegionTape;
  /** The tape that gradients are computed from. It differs from `attrs` only in checking mode. */
  tape: RegionTape;
  /** The tensors that this call passed to the region. */
  given: readonly (tf.Tensor | undefined)[];
}

/** Lists the variables that the ops on a tape have read. A variable may be listed several times. */
export function variablesOn(tape: TapeNode[]): tf.Variable[] {
  const found: tf.Variable[] = [];
  for (const { inputs, attrs } of tape) {
    if (attrs instanceof RegionTape) for (const variable of attrs.variables) found.push(variable);
    for (const name in inputs) if (inputs[name] && 'assign' in inputs[name]) found.push(inputs[name] as tf.Variable);
  }
  return found;
}

/** Expands each region on a tape into its entries, with identity entries that link them to this call's tensors. */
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
