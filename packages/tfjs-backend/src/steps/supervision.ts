import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { stockSettingsOf } from '../compile/skipping/skip-layer.ts';
import type { LossCall } from '../losses/loss-calls.ts';
import type { Losses } from '../losses/loss.ts';
import { weightsWithoutPadding } from '../losses/padding-weights.ts';
import { checkModel, forward, type AnyModel, type OneOrMany } from '../models/model.ts';
import { isByName, isColumn, rowsOf, supervisedFieldsOf, type Fields, type SupervisedBatch } from './batch.ts';
import { MeanLoss, type Compared, type Term } from './mean-loss.ts';
import { byName, inOrder, inputsFor, listOf, outputNamesOf } from './model-ends.ts';
import type { Reading } from './step-output.ts';
import { inspector, type Measured, type StockForm, type Task } from './task.ts';

type Tensors = OneOrMany<tf.Tensor>;

export interface SupervisionOptions {
  model: AnyModel;
  loss?: Losses | undefined;
  lossWeights?: readonly number[] | Readonly<Record<string, number>> | undefined;
}

/** Runs a model on a batch, and compares each of its outputs with its targets. */
export class Supervision implements Task<Fields> {
  readonly #options: SupervisionOptions;
  /** The losses in the structure that the user gave, each wrapped in a `MeanLoss`. */
  readonly #losses: OneOrMany<MeanLoss> | undefined;
  readonly #mode: { training: boolean; withPredictions: boolean };
  readonly #inspect = inspector();

  constructor(options: SupervisionOptions, mode: { training: boolean; withPredictions: boolean }) {
    const { model, loss, lossWeights } = options;
    checkModel(model);
    [this.#options, this.#mode] = [{ model, loss, lossWeights }, mode];
    this.#losses = loss === undefined && !mode.training ? undefined : meanLosses(loss!);
    if (lossWeights === undefined) return;
    if (!this.#losses || this.#losses instanceof MeanLoss) {
      throw new TypeError('lossWeights needs a loss for each output, as in loss: { NAME: crossEntropy(), ... }.');
    }
    if (typeof lossWeights !== 'object' || !listOf(lossWeights).every((each) => Number.isFinite(each) && each >= 0)) {
      throw new RangeError('lossWeights must hold a finite number, not negative, for each output that it names.');
    }
  }

  select(batch: SupervisedBatch): Fields {
    const fields = supervisedFieldsOf(batch);
    fields.x = inputsFor(this.#options.model, fields.x);
    return fields;
  }

  rowsOf({ x }: Fields): number {
    return rowsOf(x);
  }

  measure(tensors: unknown): Measured {
    const batch = tensors as Fields<Tensors>;
    const rows = rowsOf(batch.x);
    return this.#inspect(batch.y, rows, () => {
      const predictions = forward(this.#options.model, batch.x, this.#mode.training);
      const losses = this.#losses;
      if (!losses || losses instanceof MeanLoss) return this.#together(losses, predictions, batch, rows);
      return this.#eachOutput(losses, predictions, batch, rows);
    });
  }

  stockFormOf({ x, y, sampleWeight }: Fields): StockForm | undefined {
    const { model } = this.#options;
    const isPlain = model instanceof tf.LayersModel && isColumn(y) && isColumn(sampleWeight ?? y);
    const loss = isPlain && this.#losses instanceof MeanLoss ? this.#losses.key : undefined;
    const settings = loss && stockSettingsOf(model as tf.LayersModel);
    return settings && { key: [settings, loss], columns: [...listOf(x), y, ...(sampleWeight ? [sampleWeight] : [])] };
  }

  /** Applies a single loss to all outputs. They are passed by name if the targets have the outputs' names. */
  #together(loss: MeanLoss | undefined, given: Tensors, { y, sampleWeight }: Fields<Tensors>, rows: number): Measured {
    const isSingle = sampleWeight === undefined || sampleWeight instanceof tf.Tensor;
    const weights = isSingle ? weightsWithoutPadding(given, sampleWeight) : sampleWeight;
    const compared = { predictions: given, targets: y, ...(weights && { sampleWeight: weights }) };
    const names = given instanceof tf.Tensor && !isByName(y) ? [] : outputNamesOf(this.#options.model, given, [y]);
    const isParallel = isByName(y)
      ? Object.keys(y).every((name) => names.includes(name))
      : Array.isArray(y) && y.length === names.length;
    const outputs = isParallel ? pair(names, given, y, sampleWeight) : undefined;
    if (outputs && isByName(y)) {
      Object.assign(compared, names.length === 1 ? outputs[0] : { predictions: byName(names, listOf(given)) });
    }
    const { term, calls } = loss?.of(compared as Compared, rows) ?? {
      term: { loss: tf.scalar(0), weight: rows },
      calls: [],
    };
    if (!this.#mode.withPredictions) return term;
    const each = outputs?.map((output) => asRead(output, calls, outputs.length === 1));
    return {
      ...term,
      extras: { ...asRead(compared as Compared, calls, true), ...(each && { outputs: byName(names, each) }) },
    };
  }

  #eachOutput(given: OneOrMany<MeanLoss>, predictions: Tensors, batch: Fields<Tensors>, rows: number): Measured {
    const { model, lossWeights = {} } = this.#options;
    const { y, sampleWeight } = batch;
    const names = outputNamesOf(model, predictions, [given, y]);
    const [losses, factors] = [
      inOrder('loss', given, names, 'output'),
      inOrder('lossWeights', lossWeights, names, 'output'),
    ];
    const [terms, calls] = [[] as Term[], [] as LossCall[]];
    let hasOwnWeight = false;
    const outputs = pair(names, predictions, y, sampleWeight).map((compared, index) => {
      const [name, meanLoss, lossWeight] = [names[index], losses[index], factors[index] ?? 1];
      const shown = (own: LossCall[] = []): object => (this.#mode.withPredictions ? asRead(compared, own, true) : {});
      if (!meanLoss && factors[index] === undefined) return shown();
      if (!meanLoss) throw new TypeError(`There is a lossWeights.${name}, but no loss.${name}.`);
      if (!compared.targets)
        throw new TypeError(`There is a loss for the output ${name}, but the batch has no y.${name}.`);
      const measured = meanLoss.of(compared, rows);
      const { loss, weight, isSum } = measured.term;
      terms.push({ loss: tf.mul(loss, lossWeight), weight, isSum });
      calls.push(...measured.calls);
      hasOwnWeight ||= measured.hasOwnWeight;
      return { ...shown(measured.calls), loss, weight, lossWeight, ...(isSum && { isSum }) };
    });

    const haveOwnWeights =
      hasOwnWeight ||
      listOf(predictions).some(maskOf) ||
      !(sampleWeight === undefined || sampleWeight instanceof tf.Tensor);
    const areApart = terms.length > 1 && (haveOwnWeights || terms.some(({ isSum }) => isSum));
    const named = isByName(y) ? byName(names, listOf(predictions)) : predictions;
    const only = names.length === 1 && pair(names, predictions, y, sampleWeight)[0];
    const whole = (only && asRead(only, calls, true)) || {
      predictions: named,
      targets: y,
      ...(sampleWeight && { sampleWeight }),
    };
    return {
      loss: terms.map(({ loss }) => loss).reduce((sum, loss) => tf.add(sum, loss)),
      weight: areApart ? rows : terms[0]!.weight,
      isSum: !areApart && terms[0]!.isSum,
      terms: areApart ? terms : undefined,
      extras: { ...(this.#mode.withPredictions && whole), outputs: byName(names, outputs) },
    };
  }
}

/** Notes how the loss has read the predictions and the targets, so that metrics can read them in the same way. */
function asRead(compared: Compared, calls: LossCall[], areItsOwn: boolean): Compared & { reading?: Reading } {
  const scoring = calls.find((call) => call.predictions === compared.predictions && call.activation);
  // `areItsOwn` says that all the calls belong to this output. Their `ignoreIndex` then applies even if the user's loss
  // has flattened or shifted the targets.
  const isAbout = ({ targets }: LossCall): boolean => areItsOwn || targets === compared.targets;
  const ignoreIndex = calls.find((call) => call.ignoreIndex !== undefined && isAbout(call))?.ignoreIndex;
  if (!scoring && ignoreIndex === undefined) return compared;
  const activation = scoring && (scoring.areLogits ? scoring.activation : 'none');
  return { ...compared, reading: { activation, binary: scoring?.activation === 'sigmoid', ignoreIndex } };
}

function meanLosses(loss: Losses): OneOrMany<MeanLoss> {
  if (typeof loss !== 'object' || loss === null) return new MeanLoss('loss', loss);
  const entries = Object.entries(loss).map(([name, each]) => [name, new MeanLoss(`loss.${name}`, each)] as const);
  if (entries.length === 0)
    throw new TypeError('loss must be a function, such as crossEntropy(), or one for each output.');
  return Array.isArray(loss) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
}

/** Pairs each output with its targets and sample weights. A single tensor of weights applies to all outputs. */
function pair(names: string[], predictions: Tensors, y: Tensors, sampleWeight: Tensors = {}): Compared[] {
  const targets = inOrder('y', y, names, 'output');
  const weights =
    sampleWeight instanceof tf.Tensor
      ? names.map(() => sampleWeight)
      : inOrder('sampleWeight', sampleWeight, names, 'output');
  return listOf(predictions).map((output, index) => {
    const own = weightsWithoutPadding(output, weights[index]);
    return { predictions: output, targets: targets[index]!, ...(own && { sampleWeight: own }) };
  });
}
