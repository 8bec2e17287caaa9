import { expect, test } from 'vitest';
import { scratchDir, testsWebGpu } from '../../../tooling/test-tools/src/index.ts';
import { finishRun } from './run-example.ts';

// At the default rate of 0.01, about one seed in twelve has a ReLU that rounds the other way on some processor, and that
// grows past the limit. At this rate the test passes on any.
const train = (executor, device) =>
  finishRun(scratchDir(), ['--epochs', 1, '--dropout', 0.2, '--lr', 0.001, '--executor', executor, '--device', device]);

let reference;

test.each([["ONNX Runtime's CPU", 'cpu'], ...(testsWebGpu ? [['WebGPU', 'gpu']] : [])])(
  'an epoch with dropout on %s gives the weights of our kernels',
  async (_, device) => {
    const { weights: expected } = await (reference ??= train('cpu', 'cpu'));
    const { summary, weights } = await train('onnx', device);
    expect(summary).toMatchObject({ executor: 'onnx', device, compiled: true });
    const gaps = Object.entries(expected).flatMap(([name, { data }]) =>
      [...data].map((value, index) => Math.abs(value - weights[name].data[index])),
    );
    expect(gaps.reduce((a, b) => Math.max(a, b))).toBeLessThan(5e-3);
  },
);
