import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { freeze, namedVariables, type Model, type Weights } from '@x/tfjs-backend';
import { Adapter } from './adapter.ts';
import { withAdapters } from './with-adapters.ts';

const MAX_RANK = 4096;

/** Which weights `addLora` adapts, and how. */
export interface LoraOptions {
  /** The matrices to adapt, by their names in `namedVariables(model)`. */
  match: RegExp;
  /** The inner size of each pair of factors, at most 4,096. Default 8. */
  rank?: number;
  /** The change is scaled by `alpha / rank`. Default: the rank. */
  alpha?: number;
  /** Weights that go on being trained in full, such as a new head. All others are frozen. */
  alsoTrain?: RegExp;
}

/** A model with low-rank adapters. `X` and `Y` are what it takes and gives: a tensor, or several by name. */
export interface LoraModel<X = tf.Tensor, Y = tf.Tensor> {
  /** The model's weights under their own names, and the adapters. */
  readonly variables: Weights;
  /** The factors alone, as `NAME/lora_a` and `NAME/lora_b`. */
  readonly adapters: Readonly<Record<string, tf.Variable>>;
  /** Runs the model with its adapters. */
  forward(x: X, options?: { training: boolean }): Y;
  /** Adds what the adapters have learned to the model's own weights, and starts them from zero again. */
  merge(): void;
}

type Forwarding<X, Y> = { variables: Weights; forward(x: X, options: { training: boolean }): Y };

function matching(named: [string, tf.Variable][], option: string, pattern: RegExp, kind: string): typeof named {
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
  options: LoraOptions,
): LoraModel<X, Y> {
  checkOptionsObject('addLora', options, ['match', 'rank', 'alpha', 'alsoTrain']);
  const { match, rank = 8, alpha = rank, alsoTrain } = options;
  if (!Number.isInteger(rank) || rank < 1 || rank > MAX_RANK)
    throw new RangeError(`rank must be a whole number from 1 to ${MAX_RANK}, not ${rank}.`);
  if (!(Number.isFinite(alpha) && alpha > 0)) throw new RangeError(`alpha must be a number above 0, not ${alpha}.`);
  if (!(model instanceof tf.layers.Layer) && typeof model?.forward !== 'function') {
    throw new TypeError('addLora takes a tf.LayersModel, or { variables, forward }.');
  }
  const named = [...namedVariables(model as Model)];
  const matrices = named.filter(([, { rank, dtype }]) => rank >= 2 && dtype === 'float32');
  const targets = matching(matrices, 'match', match, 'matrices');
  const trainable = named.filter(([, variable]) => variable.trainable);
  const kept = alsoTrain === undefined ? [] : matching(trainable, 'alsoTrain', alsoTrain, 'trainable weights');
  const both = kept.find((entry) => targets.includes(entry));
  if (both) throw new Error(`${both[0]} fits both match and alsoTrain. Narrow one of them.`);

  if (model instanceof tf.layers.Layer) freeze(model);
  for (const entry of named) entry[1].trainable = kept.includes(entry);
  const all = targets.map(([, weight]) => new Adapter(weight, rank, alpha / rank));
  const adapters = Object.fromEntries(
    targets.flatMap(([name], place) => [
      [`${name}/lora_a`, all[place]!.a],
      [`${name}/lora_b`, all[place]!.b],
    ]),
  );
  return {
    // An empty key adds nothing to the names below it.
    variables: { '': model as Model, ...adapters },
    adapters,
    forward: (x, { training } = { training: false }) =>
      tf.tidy(() =>
        withAdapters(
          all,
          () =>
            (model instanceof tf.layers.Layer
              ? applyLayers(model, x, training)
              : model.forward(x, { training })) as tf.TensorContainer,
        ),
      ) as Y,
    merge: () => all.forEach((adapter) => adapter.merge()),
  };
}
