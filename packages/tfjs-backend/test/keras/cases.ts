import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import * as ours from '../../src/index.ts';
import { arrayOf, tensorOf } from '../layers/reference.ts';

/** What `tooling/reference/record/record_keras.py` wrote. */
export const recorded = JSON.parse(
  readFileSync(new URL('../../../../tooling/reference/keras.json', import.meta.url), 'utf8'),
);

/** The layer, the initializer or the like that a description stands for. */
export function make({ make: kind, ...options }) {
  const [group, name] = kind.includes('.') ? kind.split('.') : ['layers', kind];
  return /^[A-Z]/.test(name) ? new ours[name](options) : tf[group][name](options);
}

/** Builds a case as the recorder did, and gives its weights in the recorder's order. */
export function build(description) {
  const layers = [];
  function part(spec, key = '') {
    if (key === 'layer' && typeof spec === 'number') return layers[spec];
    if (Array.isArray(spec)) return spec.map((each) => part(each));
    if (spec?.calls) return model(spec);
    return spec?.make
      ? make(Object.fromEntries(Object.entries(spec).map(([name, value]) => [name, part(value, name)])))
      : spec;
  }
  function layerOf({ layer: spec }) {
    const layer = part(spec, 'layer');
    if (typeof spec !== 'number') layers.push(layer);
    return layer;
  }
  function model({ make: kind, inputs: given, calls, frozen }) {
    // Only a stateful layer needs to know the size of the batch.
    const batchShapes = given.map(({ shape }) =>
      JSON.stringify(calls).includes('stateful') ? shape : shape.with(0, null),
    );
    if (kind === 'sequential') {
      return tf.sequential({
        layers: [tf.layers.inputLayer({ batchInputShape: batchShapes[0] }), ...calls.map(layerOf)],
      });
    }
    const values = batchShapes.map((batchShape) => tf.input({ batchShape }));
    let outputs;
    for (const call of calls) {
      const inputs = call.inputs.map((index) => values[index]);
      outputs = [layerOf(call).apply(inputs.length > 1 ? inputs : inputs[0], call.kwargs)].flat();
      values.push(...outputs);
    }
    const whole = tf.model({ inputs: values.slice(0, given.length), outputs });
    return frozen ? Object.assign(whole, { trainable: false }) : whole;
  }
  const whole = model(description);
  const all = layers.flatMap((layer) => (layer instanceof tf.LayersModel ? [] : layer.weights));
  return { model: whole, weights: [...new Set(all)].filter(({ originalName }) => !originalName.endsWith('/count')) };
}

export function setWeights(weights) {
  weights.forEach((weight, index) => {
    const offset = Number(weight.originalName.includes('variance'));
    tf.tidy(() => void weight.write(tensorOf({ shape: weight.shape, seed: 100 + index, scale: 0.7, offset })));
  });
}

export function inputsOf({ inputs }) {
  return inputs.map((input, index) => {
    const { data, shape } = arrayOf({ ...input, seed: index + 1 });
    const real = input.real?.flat(2);
    const isReal = (place) => !real || real[Math.floor((place * real.length) / data.length)];
    return tf.tensor(
      data.map((value, place) => (isReal(place) ? value + Number('classes' in input) : (input.filler ?? 0))),
      shape,
    );
  });
}

export const wave = (size, phase) => Array.from({ length: size }, (_, i) => Math.sin(i * i * 0.37 + i + phase));

/** A number that depends on every element of the outputs. */
export function lossOf(outputs) {
  return tf.addN(outputs.map((y, index) => tf.sum(tf.mul(y, tf.tensor(wave(y.size, 3 + index), y.shape)))));
}
