import * as tf from '@tensorflow/tfjs';
import { NodeError, type Elements, type OpName, type Type } from '@x/graph';
import { graphOps } from '@x/tfjs-patches/internal';
import { PseudoOp, type TraceNode, type Traced } from './trace.ts';

/** The part of a recording that an evaluation reads: its latest node, and its feeds and captured tensors so far. */
export interface Progress {
  readonly node: TraceNode;
  readonly feeds: readonly Elements[];
  readonly captured: readonly tf.Tensor[];
}

/**
 * The eager fallback. It computes traced values op by op, each only once, for a call that needs them before it ends.
 */
export class Evaluation {
  readonly #progress: Progress;
  readonly #tensors = new Map<Traced, tf.Tensor>();
  readonly #sources = new Map<TraceNode, Elements | tf.Tensor>();
  /** The index of each node in the call's trace, which is the order in which nodes must be computed. */
  readonly #places = new Map<TraceNode, number>();
  readonly #counts = { feeds: 0, captured: 0 };

  constructor(progress: Progress) {
    this.#progress = progress;
  }

  compute(values: readonly Traced[]): tf.Tensor[] {
    this.#catchUp();
    const missing = (some: readonly Traced[]): TraceNode[] =>
      some.filter((value) => !this.#tensors.has(value)).map(({ node }) => node);
    // A Set's iterator also visits items that are added during the loop, so this finds indirect inputs too.
    const nodes = new Set(missing(values));
    for (const { inputs } of nodes) for (const node of missing(inputs)) nodes.add(node);
    for (const node of [...nodes].sort((a, b) => this.#places.get(a)! - this.#places.get(b)!)) {
      this.#run(node).forEach((tensor, index) => this.#tensors.set(node.outputs[index]!, tf.keep(tensor)));
    }
    return values.map((value) => this.#tensors.get(value)!);
  }

  dispose(): void {
    for (const tensor of this.#tensors.values()) tensor.dispose();
  }

  #catchUp(): void {
    const fresh: TraceNode[] = [];
    for (let { node } = this.#progress; node.parent && !this.#places.has(node); node = node.parent) fresh.push(node);
    for (const node of fresh.reverse()) {
      this.#places.set(node, this.#places.size);
      if (node.op === PseudoOp.feed) this.#sources.set(node, this.#progress.feeds[this.#counts.feeds++]!);
      if (node.op === PseudoOp.captured) this.#sources.set(node, this.#progress.captured[this.#counts.captured++]!);
    }
  }

  #run(node: TraceNode): tf.Tensor[] {
    const { op, inputs, attrs, outputs, origin } = node;
    const source = op === PseudoOp.variable ? (attrs.variable as tf.Variable) : this.#sources.get(node);
    if (source instanceof tf.Tensor) return [tf.clone(source)];
    if (source) return [tensorOf(outputs[0]!, source)];
    try {
      return graphOps(
        op as OpName,
        inputs.map((input) => this.#tensors.get(input)!),
        attrs,
      );
    } catch (error) {
      throw error instanceof NodeError ? new NodeError(error.message, origin) : error;
    }
  }
}

function tensorOf({ dtype, shape }: Type, elements: Elements): tf.Tensor {
  if (dtype !== 'complex64') return tf.engine().makeTensor(elements.slice(), [...shape], dtype);
  const { real, imag } = tf.backend_util.splitRealAndImagArrays(elements as Float32Array);
  return tf.tidy(() => tf.complex(tf.tensor(real, [...shape]), tf.tensor(imag, [...shape])));
}
