import { useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { importOnnx } from '../../src/index.ts';
import { gap, oracle } from './oracle/oracle.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });

test("Resize gives PyTorch's values in all its modes, by size and by scale", async () => {
  const jobs = JSON.parse((await oracle('resize.py', scratchDir())).trim().split('\n').at(-1));
  expect(jobs).toHaveLength(53);
  for (const { file, options, cases } of jobs) {
    const model = await importOnnx(file);
    const wrong = cases.filter(({ x, like, y, shape }) =>
      tf.tidy(() => {
        const got = model.forward([tf.tensor(x), tf.zeros(like)].slice(0, model.inputs.length));
        return String(got.shape) !== String(shape) || !(gap(got.dataSync(), y) < 1e-4);
      }),
    );
    expect
      .soft(wrong.map(({ x, shape }) => `${x[0][0][0].length} to ${shape[3]}`).join(), JSON.stringify(options))
      .toBe('');
  }
});
