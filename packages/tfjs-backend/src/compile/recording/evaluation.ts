import * as tf from '@tensorflow/tfjs';
import { NodeError, type Elements, type OpName, type Type } from '@x/graph';
import { graphOps } from '@x/tfjs-patches/internal';
import { Source, type Mark, type Traced } from './trail.ts';

/** What a call has done so far. */
export interface Progress {
  readonly mark: Mark;
  readonly feeds: readonly Elements[];
  readonly captured: readonly tf.Tensor[];
}

/** Computes recorded values op by op, for a call that turns out to need them before its end. Each is computed once. */
export class Evaluation {
  readonly #progress: Progress;
  readonly #tensors = new Map<Traced, tf.Tensor>();
  readonly #sources = new Map<Mark, Elements | tf.Tensor>();
  /** The place of each mark on the call's way. */
  readonly #places = new Map<Mark, number>();
  readonly #counts = { feeds: 0, captured: 0 };

  constructor(progress: Progress) {
    this.#progress = progress;
  }

  compute(values: readonly Traced[]): tf.Tensor[] {
    this.#catchUp();
    const missing = (some: readonly Traced[]): Mark[] =>
      some.filter((value) => !this.#tensors.has(value)).map(({ mark }) => mark);
    // A Set's iterator also visits what is added on the way.
    const marks = new Set(missing(values));
    for (const { inputs } of marks) for (const mark of missing(inputs)) marks.add(mark);
    for (const mark of [...marks].sort((a, b) => this.#places.get(a)! - this.#places.get(b)!)) {
      this.#run(mark).forEach((tensor, index) => this.#tensors.set(mark.outputs[index]!, tf.keep(tensor)));
    }
    return values.map((value) => this.#tensors.get(value)!);
  }

  dispose(): void {
    for (const tensor of this.#tensors.values()) tensor.dispose();
  }

  #catchUp(): void {
    const fresh: Mark[] = [];
    for (let { mark } = this.#progress; mark.parent && !this.#places.has(mark); mark = mark.parent) fresh.push(mark);
    for (const mark of fresh.reverse()) {
      this.#places.set(mark, this.#places.size);
      if (mark.op === Source.feed) this.#sources.set(mark, this.#progress.feeds[this.#counts.feeds++]!);
      if (mark.op === Source.captured) this.#sources.set(mark, this.#progress.captured[this.#counts.captured++]!);
    }
  }

  #run(mark: Mark): tf.Tensor[] {
    const { op, inputs, attrs, outputs, origin } = mark;
    const source = op === Source.variable ? (attrs.variable as tf.Variable) : this.#sources.get(mark);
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
