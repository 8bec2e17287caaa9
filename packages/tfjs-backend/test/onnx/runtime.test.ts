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

test("ONNX Runtime's telemetry is off before it loads", () => {
  const code = `
    const { dlopen } = process;
    process.dlopen = (module, file, ...rest) => {
      if (file.includes('onnxruntime')) console.log('telemetry off:', process.env.ORT_DISABLE_TELEMETRY);
      return dlopen(module, file, ...rest);
    };
    const { useRuntime } = await import('./src/index.ts');
    const { executor, provider } = await useRuntime({ device: 'cpu', executor: 'onnx' });
    console.log(executor, provider);
  `;
  expect(run(code, { X_TRAIN_HOME: scratchDir() })).toBe('telemetry off: 1\nonnx cpu');
});

test('a worker thread refuses ONNX Runtime if only its own copy of the environment turns telemetry off', () => {
  const code = `
    const { Worker } = await import('node:worker_threads');
    const inWorker = "import('./src/index.ts').then((x) => x.useRuntime({ device: 'cpu', executor: 'onnx' }))";
    const options = { eval: true, execArgv: ['--conditions=@x/source'], env: { ORT_DISABLE_TELEMETRY: '1' } };
    new Worker(inWorker, options).on('error', (error) => console.log(error.message));
  `;
  expect(run(code)).toMatch(/needs ORT_DISABLE_TELEMETRY=1 in the environment of the process/);
});

test.each([
  [{ executor: 'tpu' }, /executor must be one of auto, cpu, .*onnx, not tpu/],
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

describe.each([['the CPU', 'cpu'], ...(testsWebGpu ? [['WebGPU', 'gpu']] : [])])('on %s', (_, device) => {
  test('a model goes on training on the other executor as it would have, and bad labels are errors', async () => {
    const train = async (executors) => {
      const { tf } = await useRuntime({ device: 'cpu', executor: 'cpu' });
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
    expectClose(await train(['cpu', 'onnx']), await train(['cpu', 'cpu']), 1e-4);
  });
});

test.skipIf(!testsWebGpu)(
  'a GPU is taken only if it is asked for, and the caller is told if it is software',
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
