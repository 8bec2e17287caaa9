import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { BatchNorm, Conv2d, freeze, Linear, Module, namedVariables, type Model, type Weights } from '@x/tfjs-backend';
import { attach } from '@x/tfjs-backend/internal';
import { inTrainingMode } from '@x/tfjs-patches/internal';
import { Adapter, type LoraSettings } from './adapter.ts';
import { withAdapters } from './with-adapters.ts';

const MAX_RANK = 4096;

/** Which weights `addLora` adapts, and how. */
export interface LoraOptions {
  /** The matrices to adapt, by their names in `namedVariables(model)`. A model from `loadPretrained` has a default. */
  match?: RegExp;
  /** The inner size of each pair of factors, at most 4,096. Default 8. */
  rank?: number;
  /** The change is scaled by `alpha / rank`. Default: the rank. */
  alpha?: number;
  /** The share of a product's inputs that its adapter does not see in training. Default 0. */
  dropout?: number;
  /** Weights that go on being trained in full, as do those that `loadPretrained` made new. All others are frozen. */
  alsoTrain?: RegExp;
}

/** A model with low-rank adapters. `X` and `Y` are what it takes and gives: a tensor, or several by name. */
export interface LoraModel<X = tf.Tensor, Y = tf.Tensor> {
  /** The model's weights under their own names, and the adapters. */
  readonly variables: Weights;
  /** The factors, as `NAME/lora_a` and `NAME/lora_b`. Their `weightState` also holds `alpha` and all that is trained in full. */
  readonly adapters: Readonly<Record<string, tf.Variable>>;
  /** The model that was adapted. */
  readonly base: Weights;
  readonly settings: Readonly<LoraSettings>;
  /** The names of the model's own weights that change in training. */
  readonly trainedInFull: readonly string[];
  /** Whether `merge` has been called, after which the adapters no longer hold all that was learned. */
  readonly hasMerged: boolean;
  /** Runs the model with its adapters. */
  forward(x: X, options?: { training?: boolean }): Y;
  /** Runs any code that uses the model's weights, with the adapters on them. */
  during<Result>(run: () => Result): Result;
  /** Adds what the adapters have learned to the model's own weights, and starts them from zero again. */
  merge(): void;
}

interface Forwarding<X, Y> {
  variables: Weights;
  forward(x: X, options: { training: boolean }): Y;
  /** What a pretrained model knows of itself: the matrices to adapt, and the weights that have yet to learn anything. */
  loraMatch?: RegExp;
  newWeights?: readonly string[];
}

function matching(
  named: [string, tf.Variable][],
  option: string,
  pattern: RegExp | undefined,
  kind: string,
): typeof named {
  if (!(pattern instanceof RegExp))
    throw new TypeError(`${option} must be a regular expression, such as /query|value/.`);
  const found = named.filter(([name]) => name.search(pattern) >= 0);
  if (found.length > 0) return found;
  const some = named.slice(0, 8).map(([name]) => name);
  throw new Error(
    `${option} ${pattern} fits none of the model's ${named.length} ${kind}. The first are: ${some.join(', ')}.`,
  );
}

function applyLayers(model: tf.LayersModel, x: unknown, training: boolean): unknown {
  const inputs = x instanceof tf.Tensor || Array.isArray(x) ? x : byInputNames(model, x as tf.NamedTensorMap);
  const y = model.apply(inputs, { training });
  return Array.isArray(y) ? Object.fromEntries(model.outputNames.map((name, place) => [name, y[place]])) : y;
}

function byInputNames({ inputNames }: tf.LayersModel, x: tf.NamedTensorMap): tf.Tensor[] {
  if (String(Object.keys(x).sort()) === String(inputNames.toSorted())) return inputNames.map((name) => x[name]!);
  throw new Error(`The model's inputs are ${inputNames.join(', ')}, but it was given ${Object.keys(x).join(', ')}.`);
}

/**
 * Freezes a model, and gives one to train in its place, in which each matching matrix `W` counts as `W + alpha / rank · A · B`.
 * `B` starts at zero, so the two models start equal. See "LoRA: Low-Rank Adaptation of Large Language Models", Hu et al.
 */
export function addLora<X = tf.Tensor, Y = tf.Tensor>(
  model: tf.LayersModel | Forwarding<X, Y>,
  options: LoraOptions = {},
): LoraModel<X, Y> {
  checkOptionsObject('addLora', options, ['match', 'rank', 'alpha', 'dropout', 'alsoTrain']);
  const settings = settingsOf(options);
  if (!(model instanceof tf.layers.Layer) && typeof model?.forward !== 'function') {
    throw new TypeError('addLora takes a Module, a tf.LayersModel, or { variables, forward }.');
  }
  const { loraMatch, newWeights = [] } = model as Forwarding<X, Y>;
  const { match = loraMatch, alsoTrain } = options;
  const named = [...namedVariables(model as Model)];
  const fresh = named.filter(([name]) => newWeights.includes(name));
  const matrices = named.filter(
    (entry) => entry[1].rank >= 2 && entry[1].dtype === 'float32' && !fresh.includes(entry),
  );
  const trainable = named.filter(([, variable]) => variable.trainable);
  const kept = [
    ...fresh,
    ...(alsoTrain === undefined ? [] : matching(trainable, 'alsoTrain', alsoTrain, 'trainable weights')),
  ];
  // The default gives way to `alsoTrain`.
  const targets = matching(matrices, 'match', match, 'matrices').filter(
    (entry) => options.match || !kept.includes(entry),
  );
  const both = kept.find((entry) => targets.includes(entry));
  if (both) throw new Error(`${both[0]} fits both match and alsoTrain. Narrow one of them.`);
  if (targets.length === 0) throw new Error('alsoTrain leaves no matrix to adapt. Narrow it.');

  if (model instanceof tf.layers.Layer) freeze(model);
  for (const entry of named) entry[1].trainable = kept.includes(entry);
  const modules = model instanceof Module ? [...model.modules.values()] : [];
  const withOutputsFirst = new Set(
    modules.flatMap((part) => (part instanceof Linear || part instanceof Conv2d ? part.weight : [])),
  );
  const all = targets.map(([, weight]) => new Adapter(weight, settings, withOutputsFirst.has(weight)));
  const adapters = Object.fromEntries(
    targets.flatMap(([name], place) => [
      [`${name}/lora_a`, all[place]!.a],
      [`${name}/lora_b`, all[place]!.b],
    ]),
  );
  const statistics = modules.flatMap((part) =>
    part instanceof BatchNorm && part.weight.trainable ? [part.running_mean, part.running_var] : [],
  );
  const trained = named.filter(([, variable]) => variable.trainable || statistics.includes(variable));
  attach(all[0]!.b, {
    ...Object.fromEntries(trained.map(([name, variable]) => [`with:${name}`, variable])),
    alpha: settings.alpha,
  });

  let hasMerged = false;
  const during = <Result>(run: () => Result, training = false): Result =>
    tf.tidy(() => withAdapters(all, training, run) as tf.TensorContainer) as Result;
  const forward = (x: X, training: boolean): Y =>
    model instanceof tf.layers.Layer ? (applyLayers(model, x, training) as Y) : model.forward(x, { training });
  return {
    // An empty key adds nothing to the names below it.
    variables: { '': model as Model, ...adapters },
    adapters,
    base: model as Model,
    settings,
    trainedInFull: trained.map(([name]) => name),
    get hasMerged() {
      return hasMerged;
    },
    forward: (x, mode) =>
      inTrainingMode(model, mode?.training, (training) => during(() => forward(x, training), training)),
    during: (run) => during(run),
    merge() {
      for (const adapter of all) adapter.merge();
      hasMerged = true;
    },
  };
}

function settingsOf({ rank = 8, alpha = rank, dropout = 0 }: LoraOptions): LoraSettings {
  if (!Number.isInteger(rank) || rank < 1 || rank > MAX_RANK)
    throw new RangeError(`rank must be a whole number from 1 to ${MAX_RANK}, not ${rank}.`);
  if (!(Number.isFinite(alpha) && alpha > 0)) throw new RangeError(`alpha must be a number above 0, not ${alpha}.`);
  if (!(dropout >= 0 && dropout < 1)) throw new RangeError(`dropout must be at least 0 and under 1, not ${dropout}.`);
  return { rank, alpha, dropout };
}
