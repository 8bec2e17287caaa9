import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/train';
import { bagOfTokens, cnn, gru, lstm, mlp, mobileNet, resNet, tabular, transformer, type Sizes } from './models.ts';

export interface Batch {
  x: NdArray;
  y: NdArray;
}

/** Factors on a workload's sizes. */
export interface Scale {
  batch: number;
  width: number;
  length: number;
}

/** A model with its data. step_time.py is given the same numbers. */
export interface Workload extends Sizes {
  makeModel(sizes: Sizes): tf.LayersModel;
  batchSize: number;
  /** Steps in one timed pass. */
  steps: number;
  /** Whether each position has a label, as against each sample. */
  labelsPositions?: boolean;
  /** Whether the first size of `shape` is a length. */
  isSequence?: boolean;
}

const text = { isSequence: true, labelsPositions: true, makeModel: transformer };

export const workloads = {
  mlp: { makeModel: mlp, batchSize: 64, shape: [784], width: 128, classes: 10, steps: 200 },
  cnn: { makeModel: cnn, batchSize: 64, shape: [28, 28, 1], width: 16, classes: 10, steps: 60 },
  lstm: { makeModel: lstm, batchSize: 64, shape: [28, 28], width: 64, classes: 10, steps: 60, isSequence: true },
  transformer: { ...text, batchSize: 16, shape: [64], width: 128, depth: 2, tokens: 96, classes: 96, steps: 12 },
  tabular: { makeModel: tabular, batchSize: 32, shape: [20], width: 32, classes: 2, steps: 1000 },
  gru: { makeModel: gru, batchSize: 32, shape: [50], width: 64, tokens: 2000, classes: 4, steps: 30, isSequence: true },
  resnet: { makeModel: resNet, batchSize: 32, shape: [32, 32, 3], width: 16, classes: 10, steps: 10 },
  mobilenet: { makeModel: mobileNet, batchSize: 32, shape: [64, 64, 3], width: 16, classes: 10, steps: 10 },
  embedding: {
    makeModel: bagOfTokens,
    batchSize: 256,
    shape: [20],
    width: 64,
    tokens: 100_000,
    classes: 2,
    steps: 20,
    isSequence: true,
  },
  gpt: { ...text, batchSize: 8, shape: [128], width: 128, depth: 4, tokens: 4096, classes: 4096, steps: 4 },
} satisfies Record<string, Workload>;

/** A pass gets fewer steps as they get larger, so that it takes about as long. */
export function scaled(workload: Workload, scale: Scale): Workload {
  const length = workload.isSequence ? scale.length : 1;
  const times = (size: number, factor: number, unit = 1): number =>
    unit * Math.max(1, Math.round((size * factor) / unit));
  return {
    ...workload,
    batchSize: times(workload.batchSize, scale.batch),
    width: times(workload.width, scale.width, 4),
    shape: workload.shape.with(0, times(workload.shape[0]!, length)),
    steps: Math.max(2, Math.round(workload.steps / Math.max(1, scale.batch * length * scale.width ** 2))),
  };
}

export function random(shape: number[], below?: number): NdArray {
  const data = new (below ? Int32Array : Float32Array)(tf.util.sizeFromShape(shape));
  for (let index = 0; index < data.length; index++) data[index] = Math.random() * (below ?? 1);
  return { data, shape };
}

export function randomRows({ shape, tokens, classes, labelsPositions }: Workload, rows: number): Batch {
  return { x: random([rows, ...shape], tokens), y: random(labelsPositions ? [rows, ...shape] : [rows], classes) };
}

export const randomBatches = (workload: Workload): Batch[] =>
  Array.from({ length: workload.steps }, () => randomRows(workload, workload.batchSize));
