import { describe, expect, test, vi } from 'vitest';
import { testsWebGpu } from '../../test-tools/src/index.ts';

describe.skipIf(!testsWebGpu)('on WebGPU, no node falls back to the CPU', () => {
  async function start() {
    vi.stubEnv('X_TRAIN_ONNX', 'gpu-only');
    const library = await import('../../../packages/tfjs-backend/src/index.ts');
    return { ...library, ...(await library.useRuntime({ device: 'gpu', executor: 'onnx', log() {} })) };
  }

  test('though that of another graph does', async () => {
    const { tf, compile } = await start();
    expect(() => compile((x) => x.mod(2))(tf.ones([2]))).toThrow(/fallback to CPU/);
  });

  test("in any of the benchmark's models", { timeout: 400_000 }, async () => {
    const { Adam, createTrainStep, crossEntropy } = await start();
    const { randomRows, scaled, workloads } = await import('../src/workloads.ts');
    const executor = (await import('../../../packages/tfjs-backend/src/compile/step-compiler.ts')).executors.get('cpu');
    const prepare = executor.prepare.bind(executor);

    for (const workload of Object.values(workloads)) {
      const sizes = { ...scaled(workload, { batch: 1 / 16, width: 1 / 8, length: 1 / 16 }), depth: 1 };
      const [model, compile] = [sizes.makeModel(sizes), { strict: true }];
      const step = createTrainStep({ model, optimizer: new Adam(), loss: crossEntropy(), compile });
      // Preparing is what refuses a graph. Running it would compile its shaders, which takes minutes in software.
      const spy = vi.spyOn(executor, 'prepare').mockImplementation((graph) => ({
        ...prepare(graph),
        run: () => graph.outputs.map(() => Float32Array.of(0)),
      }));
      step({ state: { iteration: 1 } }, randomRows(sizes, sizes.batchSize));
      expect(spy).toHaveBeenCalledOnce();
      spy.mockRestore();
    }
  });
});
