import * as tf from '@tensorflow/tfjs';
import { show } from './json.ts';
import type { KerasFile, Part } from './keras-file.ts';
import { registerKerasLayers } from './layers/register.ts';
import { translate, type SuppliedLayers } from './translate/translate.ts';

type AddWeight = (
  this: tf.layers.Layer,
  name: string,
  shape: tf.Shape,
  dtype?: tf.DataType,
  ...rest: unknown[]
) => tf.LayerVariable;

/**
 * Runs `build` with a limit of `values` weight elements, so that a damaged configuration cannot exhaust memory. Weights
 * start as zeros, which is quick, and are freed if `build` throws.
 */
function withinBudget<Result>(values: number, build: () => Result): Result {
  const prototype = tf.layers.Layer.prototype as unknown as { addWeight: AddWeight };
  const { addWeight } = prototype;
  const made: tf.LayerVariable[] = [];
  let left = values;
  prototype.addWeight = function (name, shape, dtype, _initializer, ...rest) {
    const isShape = shape.every((size) => Number.isInteger(size) && size! >= 0);
    if (!isShape) throw new Error(`Its ${name} would have the shape ${show(shape)}.`);
    if ((left -= tf.util.sizeFromShape(shape as number[])) < 0) {
      throw new Error(
        `With its ${name} of shape ${show(shape)}, the model needs more than the file's ${values} values.`,
      );
    }
    made.push(tf.tidy(() => addWeight.call(this, name, shape, dtype, tf.initializers.zeros(), ...rest) as never));
    return made.at(-1)!;
  };
  try {
    return build();
  } catch (error) {
    for (const weight of made) weight.dispose();
    throw error;
  } finally {
    prototype.addWeight = addWeight;
  }
}

function fill(file: KerasFile, part: Part): void {
  const matches = file.match(part);
  const unused = new Set(file.weights);
  for (const [{ variable }, stored] of matches) {
    const name = show(variable.originalName);
    if (!stored || !unused.delete(stored)) throw new Error(`It has no values for the weight ${name}.`);
    if (String(stored.shape) !== String(variable.shape)) {
      throw new Error(
        `The weight ${name} has the shape ${show(variable.shape)}, but its values have ${show(stored.shape)}.`,
      );
    }
  }
  if (unused.size > 0) throw new Error(`No layer takes its weights ${show([...unused].map(({ name }) => name))}.`);
  for (const [{ variable }, stored] of matches) {
    tf.tidy(() => void variable.write(tf.cast(tf.tensor(stored!.read(), stored!.shape), variable.dtype)));
  }
}

/** The model of a Keras file, with its weights. */
export function buildModel(file: KerasFile, supplied: SuppliedLayers): tf.LayersModel {
  registerKerasLayers();
  const values = file.weights.reduce((sum, { shape }) => sum + tf.util.sizeFromShape(shape), 0);
  return withinBudget(values, () => {
    const [model, part] = translate(file.config, file.version, supplied);
    fill(file, part);
    return model;
  });
}
