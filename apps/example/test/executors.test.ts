import { expect, test } from 'vitest';
import { scratchDir, testsWebGpu } from '../../../tooling/test-tools/src/index.ts';
import { finishRun } from './run-example.ts';

// Adam moves a weight by the full rate even if its gradient is only rounding noise, so weights may differ where that
// changes nothing. The losses do not. At a higher rate, a ReLU that rounds the other way would grow past the limit.
async function lossesOn(executor, device) {
  const flags = ['--epochs', 1, '--dropout', 0.2, '--lr', 0.001, '--executor', executor, '--device', device];
  const { csv, summary } = await finishRun(scratchDir(), flags);
  expect(summary).toMatchObject({ executor, device, compiled: true });
  const steps = csv.split('\n').flatMap((line) => /^\d+,([\d.]+),/.exec(line)?.[1] ?? []);
  return [...steps.map(Number), summary.metrics['test/loss']];
}

let reference;

test.each([["ONNX Runtime's CPU", 'cpu'], ...(testsWebGpu ? [['WebGPU', 'gpu']] : [])])(
  'an epoch with dropout on %s gives the losses of our kernels',
  async (_, device) => {
    const expected = await (reference ??= lossesOn('cpu', 'cpu'));
    expect(expected).toHaveLength(46);
    expect(await lossesOn('onnx', device)).toEqual(expected.map((loss) => expect.closeTo(loss, 3)));
  },
);
