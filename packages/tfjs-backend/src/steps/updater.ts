import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import { same } from '../compile/recording/trace.ts';
import { skippable } from '../compile/skipping/region.ts';
import { toNdArray, batchToTensors, type ArraysOf } from '../data/convert.ts';
import { asPartOfUpdate } from '../losses/loss-calls.ts';
import { partsOf, type ModelParts } from '../models/model-parts.ts';
import type { Weights } from '../models/model.ts';
import { applyConstraints, differentiate, plusPenalties, trainableOf, type Gradients } from '../models/objective.ts';
import { Ema } from '../optimizers/ema.ts';
import { keyOfUpdate, momentsOf, Optimizer } from '../optimizers/optimizer.ts';
import { drawingFrom, type Stream } from '../random/stream.ts';
import { clipByNorm, clipByValue } from './clip.ts';
import { runOnArrays } from './create-step.ts';
import { GradientSums, type WeightedGradients } from './gradient-sums.ts';
import { withLoggedValues } from './log-value.ts';
import type { Term } from './mean-loss.ts';
import type { StepGraphs } from './step-graphs.ts';
import type { StockForm, Task } from './task.ts';
import { claim, refuseUntrained, type Claim } from './untrained.ts';
import { WholeStep } from './whole-step.ts';

export interface UpdaterParts {
  weights: Weights;
  optimizer: Optimizer;
  task: Task;
  clipNorm: number | undefined;
  clipValue: number | undefined;
  ema: Ema | undefined;
}

type OnBatch<Result> = (arrays: unknown, stream: Stream) => ArraysOf<Result>;
type Updated = { gradNorm?: tf.Scalar };
type Found = { report: Term; unused: string[]; penalty?: tf.Scalar | undefined };
type Differentiated = Found & { terms: WeightedGradients[] };

/**
 * Does the tensor work of a train step, with one graph for each function.
 *
 * A mean over several batches or ranks needs each batch's denominator. If the outputs' losses have different
 * denominators, each loss is a separate "term", with its own backward pass and gradient sums.
 */
export class Updater {
  /** Computes a batch's gradients and updates the weights, in one graph. */
  readonly train: OnBatch<Term & Updated>;
  /** Adds a batch's gradients to the sums. */
  readonly accumulate: OnBatch<Found & { terms: number }>;
  /** Gives each term's weighted gradients, ready to be summed across ranks. */
  readonly share: OnBatch<Found & { terms: number; buckets: tf.Tensor[][] }>;
  readonly #parts: UpdaterParts;
  readonly #sums: GradientSums[] = [];
  /** The `WholeStep` of the function that is being recorded now. */
  #whole: WholeStep | undefined;
  #model: ModelParts;
  #claim: Claim;
  readonly #applyOwnSums: (terms: number, unused: string[]) => Updated;
  readonly #packSums: (terms: number) => tf.Tensor[][];
  readonly #applyPackedSums: (buckets: NdArray[][], unused: string[]) => Updated;

  constructor(parts: UpdaterParts, graphs: StepGraphs) {
    this.#parts = parts;
    this.#model = partsOf(parts.weights);
    this.#claim = claim(this.#model.variables.values());
    this.sums(1);
    const add = <Result>(name: string, body: (batch: unknown) => Result): OnBatch<Result> => {
      const whole = new WholeStep();
      const graph = graphs.add(name, (arrays: unknown) => {
        const [batch, form] = [batchToTensors(arrays), this.#stockFormOf(arrays)];
        this.#whole = whole;
        return form ? whole.run(form, batch, body) : body(batch);
      });
      return (arrays, stream) => {
        const form = this.#stockFormOf(arrays);
        const repeated = form && drawingFrom(stream, () => whole.repeat<Result>(form));
        if (repeated) graphs.noteRun(name);
        return repeated ?? runOnArrays(graph, arrays, stream);
      };
    };
    this.train = add('training', (batch) => {
      const { report, terms } = this.#differentiate(batch, false);
      return Object.assign(report, this.#apply([terms[0]!.gradients], []));
    });
    this.accumulate = add('accumulation', (batch) => {
      const { terms, ...found } = this.#differentiate(batch, true);
      this.sums(terms.length).forEach((sums, term) => sums.add(terms[term]!));
      return { ...found, terms: terms.length };
    });
    this.share = add('gradients', (batch) => {
      const { terms, ...found } = this.#differentiate(batch, true);
      const [sums] = this.#sums as [GradientSums];
      return { ...found, terms: terms.length, buckets: terms.map((term) => sums.pack(sums.ofOneBatch(term))) };
    });
    this.#applyOwnSums = graphs.add('update', (terms: number, unused: string[]) =>
      this.#apply(
        this.sums(terms).map((sums) => sums.mean(sums.take())),
        unused,
      ),
    );
    this.#packSums = graphs.add('packing', (terms: number) => this.sums(terms).map((sums) => sums.pack(sums.take())));
    this.#applyPackedSums = graphs.add('sharedUpdate', (arrays: NdArray[][], unused: string[]) => {
      const [[sums], buckets, key] = [this.#sums as [GradientSums], batchToTensors(arrays), this.#keyOfUpdate()];
      const apply = (all: tf.Tensor[][]): Updated =>
        this.#apply(
          all.map((ofTerm) => sums.mean(sums.unpack(ofTerm))),
          unused,
        );
      if (!key || buckets.length > 1) return apply(buckets);
      const [gradNorm] = skippable([this, key, unused], buckets[0]!, (own) => [apply([own]).gradNorm]);
      return gradNorm ? { gradNorm } : {};
    });
  }

  /** Gives the gradient accumulators of the first `terms` terms of the loss, and makes any that are missing. */
  sums(terms = this.#sums.length): GradientSums[] {
    while (this.#sums.length < terms) this.#sums.push(new GradientSums(() => this.#model.variables));
    return this.#sums.slice(0, terms);
  }

  /** Picks up layers that were added or replaced since the last call, and says whether there were any. */
  followModel(): boolean {
    const [before, after] = [this.#model.variables, (this.#model = partsOf(this.#parts.weights)).variables];
    const isSame = before === after || same([...before], [...after]);
    if (!isSame) this.release();
    if (!this.#claim.holds) this.#claim = claim(after.values());
    if (isSame) return false;
    momentsOf(this.#parts.optimizer).follow(before, after);
    for (const sums of this.#sums) sums.forgetOthers();
    return true;
  }

  /** Gives up this step's claim to train its variables, until the next `followModel`. */
  release(): void {
    this.#claim.holds = false;
  }

  /**
   * Updates the weights with the mean gradient of all ranks. It comes from the accumulators, or from `shared` if that
   * is given.
   */
  applySums(terms: number, unused: string[], shared?: NdArray[][]): Updated {
    const communicator = getCommunicator();
    if (communicator.worldSize === 1) return this.#applyOwnSums(terms, unused);
    const buckets = shared ?? this.#packSums(terms).map((ofTerm) => ofTerm.map(toNdArray));
    for (const { data } of buckets.flat()) communicator.allReduce(data as Float32Array);
    return this.#applyPackedSums(buckets, unused);
  }

  /**
   * Gives what is needed to skip a whole step, or undefined if the task, a regularizer or the update is the user's
   * code.
   */
  #stockFormOf(batch: unknown): StockForm | undefined {
    const form = this.#model.penalties.length === 0 ? this.#parts.task.stockFormOf?.(batch) : undefined;
    const ofUpdate = form && this.#keyOfUpdate();
    return ofUpdate && { key: [form.key, ofUpdate], columns: form.columns };
  }

  /**
   * Gives the cache key of the update, or undefined if the optimizer, the EMA or a constraint may be the user's code.
   */
  #keyOfUpdate(): unknown[] | undefined {
    const [{ optimizer, ema }, model] = [this.#parts, this.#model];
    if (model.constrained.length > 0 || optimizer.applyGradients !== Optimizer.prototype.applyGradients)
      return undefined;
    if (ema && ema.update !== Ema.prototype.update) return undefined;
    const key = keyOfUpdate(optimizer, model.variables);
    return key && [key, ema?.decay, model, [...model.variables.values()].map(({ trainable }) => trainable)];
  }

  /** Computes a batch's loss and gradients. `isPart` says that other batches or ranks go into the same update. */
  #differentiate(batch: unknown, isPart: boolean): Differentiated {
    const model = this.#model;
    const forward = (): Omit<Found, 'unused'> & { terms: Term[] } => {
      const { loss, weight, isSum, terms, extras } = asPartOfUpdate(isPart, () => this.#parts.task.measure(batch));
      this.#whole?.noteTape();
      const penalty = model.penalties.length > 0 ? plusPenalties(tf.scalar(0), model) : undefined;
      const whole = { loss: penalty ? tf.add<tf.Scalar>(loss, penalty) : loss, weight };
      refuseUntrained(whole.loss);
      const report = { ...extras, ...whole, ...(isSum && { isSum }) };
      const apart = isPart && (terms ?? (isSum && [{ loss, weight, isSum }]));
      if (!apart) return { report, terms: [whole] };
      return { report, penalty, terms: penalty ? [...apart, { loss: penalty, weight }] : apart };
    };
    const { result, gradients, values } = withLoggedValues(() =>
      differentiate(forward, ({ terms }) => terms.map(({ loss }) => loss), model),
    );
    // All ranks and accumulated batches must add up the same list of gradients, so missing ones become zeros and are
    // named in `unused`.
    const trainable = isPart ? trainableOf(model.variables) : [];
    const unused = trainable.flatMap(([name]) => (gradients.some((ofTerm) => ofTerm.has(name)) ? [] : name));
    for (const [name, variable] of trainable) {
      for (const ofTerm of gradients) if (!ofTerm.has(name)) ofTerm.set(name, tf.zerosLike(variable));
    }
    return {
      report: values ? Object.assign(result.report, { values }) : result.report,
      penalty: result.penalty,
      unused,
      terms: result.terms.map(({ weight, isSum }, term) => ({ weight, isSum, gradients: gradients[term]! })),
    };
  }

  /**
   * Clips the gradients and updates the weights. The `unused` weights are left alone, so neither decay nor momentum
   * moves them.
   */
  #apply(terms: WeightedGradients['gradients'][], unused: string[]): Updated {
    const { optimizer, clipNorm, clipValue, ema } = this.#parts;
    const raw: Gradients = new Map(
      terms.reduce(
        (sum, term) => new Map([...sum].map(([name, gradient]) => [name, tf.add(gradient, term.get(name)!)])),
      ),
    );
    for (const name of unused) raw.delete(name);
    const bounded = clipValue === undefined ? raw : clipByValue(raw, clipValue);
    const clipped = clipNorm === undefined ? undefined : clipByNorm(bounded, clipNorm);
    optimizer.applyGradients(clipped?.gradients ?? bounded, this.#model.variables);
    applyConstraints(this.#model);
    ema?.update();
    return clipped ? { gradNorm: clipped.norm } : {};
  }
}
