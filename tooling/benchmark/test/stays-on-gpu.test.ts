import { describe, expect, test, vi } from 'vitest';
import { testsWebGpu } from '../../test-tools/src/index.ts';

describe('on WebGPU, no node falls back to the CPU', async () => {
  if (!testsWebGpu) return test.skip('without X_TRAIN_TEST_WEBGPU is set');
  vi.stubEnv('X_TRAIN_ONNX', 'gpu-only');
  const { Adam, compile, createTrainStep, crossEntropy, useRuntime } = await import('@x/train');
  const { randomRows, scaled, workloads } = await import('../src/workloads.ts');
  const start = () => useRuntime({ device: 'gpu', executor: 'onnx', log() {} });

  test('though that of another graph does', async () => {
    const { tf } = await start();
    expect(() => compile((x) => x.mod(2))(tf.ones([2]))).toThrow(/fallback to CPU/);
  });

  test.each(Object.entries(workloads))('in %s', async (_, workload) => {
    const sizes = { ...scaled(workload, { batch: 1 / 16, width: 1 / 8, length: 1 / 16 }), depth: 1 };
    await start();
    const step = createTrainStep({
      model: sizes.makeModel(sizes),
      optimizer: new Adam(),
      loss: crossEntropy(),
      compile: { strict: true },
    });
    expect(step({ state: { iteration: 1 } }, randomRows(sizes, sizes.batchSize)).loss).toBeGreaterThan(0);
  });
});
