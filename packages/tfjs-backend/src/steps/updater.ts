import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import { same } from '../compile/recording/trail.ts';
import { toNdArray, toTensors } from '../data/convert.ts';
import { partsOf, type ModelParts } from '../models/model-parts.ts';
import type { Weights } from '../models/model.ts';
import { applyConstraints, gradientsOf, trainableOf } from '../models/objective.ts';
import type { Ema } from '../optimizers/ema.ts';
import { momentsOf, type Optimizer } from '../optimizers/optimizer.ts';
import { clipByNorm, clipByValue } from './clip.ts';
import { GradientSums } from './gradient-sums.ts';
import type { StepGraphs } from './step-graphs.ts';

export interface UpdaterParts {
  weights: Weights;
  optimizer: Optimizer;
  /** The loss of a batch of tensors, and whatever else the step reports. */
  objective(batch: unknown): { loss: tf.Scalar; extras?: Record<string, tf.Tensor> };
  weightOf(batch: unknown): tf.Scalar | number;
  clipNorm: number | undefined;
  clipValue: number | undefined;
  ema: Ema | undefined;
}

type Measured = { loss: tf.Scalar; weight: tf.Scalar | number };
type Updated = { gradNorm?: tf.Scalar };

/** The tensor work of a train step. Each public function is one graph. */
export class Updater {
  readonly sums: GradientSums;
  /** From a batch to new weights in one go. */
  readonly train: (batch: unknown) => Measured & Updated;
  /** Adds a batch's gradients to the sums. */
  readonly accumulate: (batch: unknown) => Measured;
  /** Gives a batch's weighted gradients, ready to be summed across ranks. */
  readonly share: (batch: unknown) => Measured & { buckets: tf.Tensor[] };
  readonly #parts: UpdaterParts;
  #model: ModelParts;
  readonly #applyOwnSums: () => Updated;
  readonly #packSums: () => tf.Tensor[];
  readonly #applyPackedSums: (buckets: NdArray[]) => Updated;

  constructor(parts: UpdaterParts, graphs: StepGraphs) {
    this.#parts = parts;
    this.#model = partsOf(parts.weights);
    const sums = (this.sums = new GradientSums(() => this.#model.variables));
    this.train = graphs.add('training', (batch: unknown) => {
      const { gradients, ...measured } = this.#differentiate(batch);
      return { ...measured, ...this.#apply(gradients) };
    });
    this.accumulate = graphs.add('accumulation', (batch: unknown) => {
      const { gradients, ...measured } = this.#differentiate(batch);
      sums.add(gradients, measured.weight);
      return measured;
    });
    this.share = graphs.add('gradients', (batch: unknown) => {
      const { gradients, ...measured } = this.#differentiate(batch);
      return { ...measured, buckets: sums.pack(sums.ofOneBatch(gradients, measured.weight)) };
    });
    this.#applyOwnSums = graphs.add('update', () => this.#apply(sums.mean(sums.take())));
    this.#packSums = graphs.add('packing', () => sums.pack(sums.take()));
    this.#applyPackedSums = graphs.add('sharedUpdate', (buckets: NdArray[]) =>
      this.#apply(sums.mean(sums.unpack(toTensors(buckets)))),
    );
  }

  /** Takes up layers that were added or replaced since the last call. Says whether there were any. */
  followModel(): boolean {
    const [before, after] = [this.#model.variables, (this.#model = partsOf(this.#parts.weights)).variables];
    if (before === after || same([...before], [...after])) return false;
    momentsOf(this.#parts.optimizer).follow(before, after);
    this.sums.forgetOthers();
    return true;
  }

  /** Updates the weights with the mean gradient of all batches that all ranks have accumulated, or `shared`. */
  applySums(shared?: NdArray[]): Updated {
    const communicator = getCommunicator();
    if (communicator.worldSize === 1) return this.#applyOwnSums();
    const buckets = shared ?? this.#packSums().map(toNdArray);
    for (const { data } of buckets) communicator.allReduce(data as Float32Array);
    return this.#applyPackedSums(buckets);
  }

  #differentiate(arrays: unknown): Measured & { gradients: Map<string, tf.Tensor> } {
    const { objective, weightOf } = this.#parts;
    const batch = toTensors(arrays);
    const kept: Record<string, tf.Tensor> = {};
    function loss(): tf.Scalar {
      const { loss, extras = {} } = objective(batch);
      // The gradient tape frees all that its function does not return.
      for (const [name, tensor] of Object.entries(extras)) kept[name] = tf.keep(tensor.clone());
      return loss;
    }
    try {
      const { value, gradients } = gradientsOf(loss, this.#model);
      // As ranks and accumulated batches must agree on what is updated, a weight that the loss does not use gets zeros.
      for (const [name, variable] of trainableOf(this.#model.variables))
        if (!gradients.has(name)) gradients.set(name, tf.zerosLike(variable));
      const extras = Object.fromEntries(Object.entries(kept).map(([name, tensor]) => [name, tensor.clone()]));
      return { ...extras, loss: value, weight: weightOf(batch), gradients };
    } finally {
      tf.dispose(kept);
    }
  }

  #apply(raw: Map<string, tf.Tensor>): Updated {
    const { optimizer, clipNorm, clipValue, ema } = this.#parts;
    const bounded = clipValue === undefined ? raw : clipByValue(raw, clipValue);
    const clipped = clipNorm === undefined ? undefined : clipByNorm(bounded, clipNorm);
    optimizer.applyGradients(clipped?.gradients ?? bounded, this.#model.variables);
    applyConstraints(this.#model);
    ema?.update();
    return clipped ? { gradNorm: clipped.norm } : {};
  }
}
