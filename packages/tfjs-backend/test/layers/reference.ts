import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';

export const DEVICES = ['cpu', 'js'] as const;

export function recordedCases(topic) {
  return JSON.parse(readFileSync(new URL(`../../../../tooling/reference/${topic}.json`, import.meta.url), 'utf8'))
    .cases;
}

/** The array that a recorded description stands for. */
export function arrayOf({ shape, seed, classes = 0, scale = 1, offset = 0 }) {
  let state = seed;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (let skipped = 0; skipped < 3; skipped++) next();
  const value = () => (classes ? Math.floor(next() * classes) : (2 * next() - 1) * scale + offset);
  return { data: Float32Array.from({ length: tf.util.sizeFromShape(shape) }, value), shape };
}

export function tensorOf(description) {
  return tf.tensor(arrayOf(description).data, description.shape);
}

/** A copy of the model, by way of its saved form. */
export async function reloaded(model, options = {}) {
  let saved;
  await model.save({ save: async (artifacts) => (saved = artifacts) }, options);
  const { weightData, ...json } = saved;
  return tf.loadLayersModel(tf.io.fromMemory({ ...JSON.parse(JSON.stringify(json)), weightData }));
}

export const valuesOf = (layer) => layer.weights.map((weight) => [...weight.read().dataSync()]);
