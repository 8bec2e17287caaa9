import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { scratchDir, testsWebGpu } from '../../../../tooling/test-tools/src/index.ts';
import { Adam, createTrainStep, crossEntropy, useRuntime } from '../../src/index.ts';
import { at, expectClose, labels, wave, weightsOf } from '../support.ts';

const run = (code, variables = {}) =>
  execFileSync(process.execPath, [...process.execArgv, '--input-type=module', '-e', code], {
    cwd: new URL('../..', import.meta.url),
    env: { ...process.env, X_TRAIN_EXECUTOR: '', ORT_DISABLE_TELEMETRY: '', ...variables },
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: 100_000,
  }).trim();

test('without libtensorflow, auto takes ONNX Runtime, whose telemetry is off before it loads', () => {
  const code = `
    const { dlopen } = process;
    process.dlopen = (module, file, ...rest) => {
      if (file.includes('onnxruntime')) console.log('telemetry off:', process.env.ORT_DISABLE_TELEMETRY);
      return dlopen(module, file, ...rest);
    };
    const { useRuntime } = await import('./src/index.ts');
    const { executor, provider } = await useRuntime({ device: 'cpu' });
    console.log(executor, provider);
  `;
  expect(run(code, { X_TRAIN_HOME: scratchDir() })).toBe('telemetry off: 1\nonnx cpu');
});

test('in WebAssembly steps are synchronous, on threads that let the process end', () => {
  const code = `
    const { compile, useRuntime } = await import('./src/index.ts');
    const { tf } = await useRuntime({ threads: 2, log: console.log });
    const square = compile((x) => x.matMul(x).mean(), { strict: true });
    console.log(square(tf.ones([300, 300])).arraySync() | 0, typeof Worker);
  `;
  expect(run(code, { X_TRAIN_EXECUTOR: 'onnx', X_TRAIN_ONNX: 'wasm' })).toMatch(
    /^Using ONNX Runtime [\d.]+ in WebAssembly, 2 threads\. .*x-train-setup.*\n300 undefined$/,
  );
});

test.each([
  [{ executor: 'xla' }, /executor must be one of auto, tensorflow, onnx, not xla/],
  [{ executor: 'onnx', device: 'js' }, /'js' has no executor/],
])('%j is refused', (options, message) => expect(useRuntime(options)).rejects.toThrow(message));

const picturesModel = ({ layers, sequential }) =>
  sequential({
    layers: [
      layers.conv2d({ inputShape: [12, 12, 3], filters: 8, kernelSize: 3, padding: 'same', dilationRate: 2 }),
      layers.batchNormalization(),
      layers.maxPooling2d({ poolSize: 2 }),
      layers.reshape({ targetShape: [6, 48] }),
      layers.gru({ units: 8 }),
      layers.dropout({ rate: 0.3 }),
      layers.dense({ units: 4 }),
    ],
  });

test('large eager ops run on the executor, give what JavaScript gives, and leave no tensor', async () => {
  const predict = async (options) => {
    const { tf } = await useRuntime(options);
    const [model, { data, shape }] = [picturesModel(tf), wave([16, 12, 12, 3])];
    const before = tf.memory().numTensors;
    const output = tf.tidy(() => model.predict(tf.tensor(data, shape)).dataSync());
    expect(tf.memory().numTensors).toBe(before);
    return output;
  };
  expectClose(await predict({ device: 'cpu', executor: 'onnx' }), await predict({ device: 'js' }), 1e-4);

  // Only JavaScript adds in doubles.
  const { tf } = await useRuntime({ device: 'cpu', executor: 'onnx' });
  const row = new Float32Array(4096)
    .fill(1)
    .fill(2 ** 30, 0, 1)
    .fill(-(2 ** 30), -1);
  expect(tf.matMul(tf.tensor(row, [1, 4096]), tf.ones([4096, 2])).dataSync()[0]).not.toBe(4094);
});

describe.each([['the CPU', 'cpu'], ...(testsWebGpu ? [['WebGPU', 'gpu']] : [])])('on %s', (_, device) => {
  test('a model goes on training on the other executor as it would have, and bad labels are errors', async () => {
    const train = async (executors) => {
      const { tf } = await useRuntime({ device: 'cpu', executor: 'tensorflow' });
      const model = picturesModel(tf);
      const options = {
        model,
        optimizer: new Adam({ epsilon: 1e-3 }),
        loss: crossEntropy(),
        compile: { strict: true },
      };
      const step = createTrainStep({ ...options, accumulate: 2, clipNorm: 1 });
      for (const [turn, executor] of executors.entries()) {
        await useRuntime({ device: executor === 'onnx' ? device : 'cpu', executor, log() {} });
        for (const i of [1, 2, 3]) step(at(3 * turn + i), { x: wave([4, 12, 12, 3], i), y: labels(4, 4, i) });
      }
      expect(() => step(at(99), { x: wave([4, 12, 12, 3]), y: labels(4, 9) })).toThrow(/label|class/i);
      return weightsOf(model);
    };
    expectClose(await train(['tensorflow', 'onnx']), await train(['tensorflow', 'tensorflow']), 1e-4);
  });
});

test.skipIf(!testsWebGpu)(
  'auto passes WebGPU in software over, and a caller who asks for it is told',
  async ({ skip }) => {
    const log = vi.fn();
    expect(await useRuntime({ device: 'gpu', executor: 'onnx', log })).toMatchObject({
      device: 'gpu',
      provider: 'webgpu',
    });
    if (log.mock.calls.length === 0) skip('this machine has a GPU');
    expect(log.mock.calls).toEqual([[expect.stringContaining('a software adapter')]]);
    expect(await useRuntime({ executor: 'onnx', log })).toMatchObject({ device: 'cpu' });
  },
);
