import { Accuracy, AdamW, crossEntropy, DataLoader, DataModule, inMemory, Logger, useRuntime } from '@x/train';
import { Trainer, weightState } from '@x/train';

/** Points whose class is their largest coordinate. */
export function points(count, offset = 0) {
  const x = Float32Array.from({ length: 3 * count }, (_, i) => Math.sin((i + offset) ** 2));
  const y = Int32Array.from({ length: count }, (_, row) => {
    const point = x.subarray(3 * row, 3 * row + 3);
    return point.indexOf(Math.max(...point));
  });
  return inMemory({ x: { data: x, shape: [count, 3] }, y });
}

/** Five training batches, the last of them short. */
export class Points extends DataModule.withOptions({ batchSize: { type: 'int', default: 4 } }) {
  trainDataloader() {
    return new DataLoader(points(18), { ...this.options, shuffle: true });
  }
  valDataloader() {
    return new DataLoader(points(8, 100), this.options);
  }
  testDataloader() {
    return new DataLoader(points(9, 200), this.options);
  }
}

/** A Trainer's options for a new model, always with the same first weights. */
export async function toy({ noisy = false } = {}) {
  const { tf } = await useRuntime({ device: 'cpu', seed: 0, threads: 1 });
  const noise = noisy ? [tf.layers.batchNormalization({ momentum: 0.5 }), tf.layers.dropout({ rate: 0.3 })] : [];
  const layers = [tf.layers.dense({ units: 6, inputShape: [3], activation: 'tanh' }), ...noise];
  return {
    model: tf.sequential({ layers: [...layers, tf.layers.dense({ units: 3 })] }),
    optimizer: new AdamW({ lr: 0.1 }),
    loss: crossEntropy(),
    metrics: { accuracy: new Accuracy() },
    progress: false,
    compile: false,
  };
}

export const weightsOf = (model) => Object.values(weightState(model).stateDict()).flatMap(({ data }) => [...data]);

export class Recorder extends Logger {
  name = 'recorder';
  version = 0;
  rows = [];
  statuses = [];
  hyperparams = {};
  matrices = {};

  logMetrics(metrics, step) {
    this.rows.push({ step, ...metrics });
  }
  logHyperparams(params) {
    Object.assign(this.hyperparams, params);
  }
  logConfusionMatrix(name, matrix, { labels }) {
    this.matrices[name] = { matrix, labels };
  }
  finalize(status) {
    this.statuses.push(status);
  }
  column(name, field = name) {
    return this.rows.filter((row) => name in row).map((row) => row[field]);
  }
}

/** A toy Trainer that logs to a Recorder. `options` may be a function of the toy's own. */
export async function make(options = {}) {
  const [parts, log] = [await toy(), new Recorder()];
  const more = typeof options === 'function' ? options(parts) : options;
  return { ...parts, log, trainer: new Trainer({ ...parts, loggers: [log], ...more }) };
}
