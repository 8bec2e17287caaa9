import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { family, internals, isModel, subLayers } from './layer-tree.ts';
import { viewOf, wrap } from '../base/patch.ts';
import { hasDefaultLists } from './weight-lists.ts';

type Layer = tf.layers.Layer;

/** Sizes to try for axes of unknown length: convolutions need room, and a position table may be short. */
const TRIAL_SIZES = [32, 1];

/** The weights that a layer was handed ready-made, as in tied embeddings. They keep their names and their owner. */
const borrowedWeights = new WeakMap<object, Set<tf.LayerVariable>>();

const isComposite = (layer: Layer): boolean => !isModel(layer) && hasDefaultLists(layer);

function ownWeights(layer: Layer): tf.LayerVariable[] {
  return [...internals(layer)._trainableWeights, ...internals(layer)._nonTrainableWeights];
}

/** Completes a custom layer when it is first applied: its sub-layers get built, frozen with it, and named for saving. */
export function repairSubLayers(): void {
  wrap(
    tf.layers.Layer.prototype,
    'apply',
    (stock) =>
      function (inputs, kwargs) {
        if (this.built || isModel(this)) return stock.call(this, inputs, kwargs);
        const handed = isComposite(this) ? subLayers(this).filter(([, inner]) => inner.id < this.id) : [];
        const borrowed = new Set(handed.flatMap(([, inner]) => inner.weights));
        borrowedWeights.set(this, borrowed);
        const freeze = (): void => {
          if (!internals(this).trainable_) this.trainable = false;
        };

        freeze();
        const outputs = stock.call(this, inputs, kwargs);
        const symbols = [inputs].flat().filter((input) => input instanceof tf.SymbolicTensor);
        if (symbols.length > 0 && hasUnbuiltSubLayers(this)) buildByTrial(this, symbols);
        freeze();
        nameByField(this, this.name, false, new Set([this]), new Set([...borrowed, ...ownWeights(this)]));
        return outputs;
      },
  );

  wrap(
    internals(tf.layers.Layer.prototype),
    'disposeWeights',
    (stock) =>
      function () {
        const borrowed = borrowedWeights.get(this);
        const alive = (weight: tf.LayerVariable): boolean =>
          !(weight as unknown as { val: tf.Variable }).val.isDisposed;
        const weights = (this as unknown as Layer).weights.filter((weight) => alive(weight) && !borrowed?.has(weight));
        return stock.call(viewOf(this, { weights }));
      },
  );
}

function hasUnbuiltSubLayers(layer: Layer): boolean {
  const inner = [...family(layer)].filter(isComposite).flatMap(subLayers);
  return inner.some(([, held]) => !held.built && !isModel(held));
}

/** Sub-layers that are applied in `call` would get their weights only after training or loading had looked for them. */
function buildByTrial(layer: Layer, symbols: tf.SymbolicTensor[]): void {
  let cause: unknown;
  for (const size of TRIAL_SIZES) {
    try {
      return untaped(() => {
        const zeros = symbols.map(({ shape, dtype }) =>
          tf.zeros(
            shape.map((length, axis) => length ?? (axis ? size : 1)),
            dtype,
          ),
        );
        layer.call(zeros, {});
      });
    } catch (error) {
      cause ??= error;
    }
  }
  throw new Error(
    `Layer ${layer.name} has sub-layers that are not built, and calling it on zeros to build them failed (${cause}). ` +
      'Build them in its build method.',
    { cause },
  );
}

/** Automatic layer names differ between the process that saves and the one that loads. The fields that hold them do not. */
function nameByField(
  layer: Layer,
  path: string,
  rename: boolean,
  seen: Set<Layer>,
  named: Set<tf.LayerVariable>,
): void {
  for (const weight of rename ? ownWeights(layer) : []) {
    if (!named.has(weight)) Object.assign(weight, { originalName: `${path}/${weight.originalName.split('/').at(-1)}` });
    named.add(weight);
  }
  for (const [field, inner] of subLayers(layer)) {
    if (!seen.has(inner)) nameByField(inner, `${path}/${field}`, rename || isComposite(layer), seen.add(inner), named);
  }
}
