import { readFileSync } from 'node:fs';
import * as schedules from '@x/lr-handler';
import { describe, expect, test } from 'vitest';
import * as backend from '../../src/index.ts';
import { at, expectClose } from '../support.ts';

const { cases } = JSON.parse(
  readFileSync(new URL('../../../../tooling/reference/training.json', import.meta.url), 'utf8'),
);

function scheduleOf({ type, schedulers, ...options }) {
  const factory = schedules[type[0].toLowerCase() + type.slice(1)];
  return factory(schedulers ? { ...options, schedulers: schedulers.map(scheduleOf) } : options);
}

function array(rows) {
  return {
    data: Float32Array.from(rows.flat()),
    shape: Array.isArray(rows[0]) ? [rows.length, rows[0].length] : [rows.length],
  };
}

describe.each([
  ['compiled', 'cpu', { strict: true }],
  ['eager', 'cpu', false],
  ['JavaScript', 'js', true],
])("PyTorch's training runs, %s", (mode, device, compile) => {
  test.each(cases)('$name', async (example) => {
    const { tf } = await backend.useRuntime({ device });
    const { type, eps: epsilon, ...options } = example.optimizer;
    const { microBatchSizes = [example.batches[0].x.length], clipNorm = Infinity, expected } = example;
    const variables = Object.fromEntries(
      Object.entries(example.weights).map(([name, w]) => [name, tf.variable(tf.tensor(w))]),
    );
    const { kernel1, bias1, kernel2, bias2 } = variables;
    const model = {
      variables,
      forward: (x) => tf[example.activation](x.matMul(kernel1).add(bias1)).matMul(kernel2).add(bias2),
    };
    const optimizer = new backend[type]({ ...options, epsilon });
    const scheduler = example.scheduler && new schedules.LrScheduler(optimizer, scheduleOf(example.scheduler));
    const ema = example.emaDecay && new backend.Ema(model, { decay: example.emaDecay });
    const loss = example.loss === 'mse' ? backend.meanSquaredError() : backend.crossEntropy();
    const step = backend.createTrainStep({
      model,
      optimizer,
      loss,
      ema,
      clipNorm,
      compile,
      accumulate: microBatchSizes.length,
    });

    const [losses, norms] = [[], []];
    for (let update = 0; update < 12; update++) {
      const { x, y } = example.batches[update % example.batches.length];
      let end = 0;
      const outputs = microBatchSizes.map((size) => {
        end += size;
        return step(at(update), { x: array(x.slice(end - size, end)), y: array(y.slice(end - size, end)) });
      });
      losses.push(outputs.reduce((sum, { loss, weight }) => sum + (loss * weight) / x.length, 0));
      norms.push(outputs.at(-1).gradNorm);
      scheduler?.step();
    }

    expectClose(losses, expected.losses, 2e-5);
    expectClose(norms, expected.gradNorms, 2e-5);
    for (const name in variables) {
      expectClose(variables[name].dataSync(), expected.weights[name], 2e-5);
      if (ema) expectClose(ema.variables[name].dataSync(), expected.emaWeights[name], 2e-5);
    }
    expect(step.isCompiled).toBe(mode === 'compiled');
    step.dispose();
  });
});
