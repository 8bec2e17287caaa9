import { beforeAll, describe } from 'vitest';
import { useRuntime } from '../../src/runtime/use-runtime.ts';

export const { tf } = await useRuntime({ device: 'js' });

/** Runs the same tests on both backends, JavaScript first, so that the addon's kernels are repaired late. */
export function onBothBackends(defineTests) {
  describe.each(['js', 'cpu'])('on %s', (device) => {
    beforeAll(async () => {
      await useRuntime({ device });
    });
    defineTests(device);
  });
}

/** A tensor's values, flat and to two decimals. */
export const rounded = (tensor) => Array.from(tensor.dataSync(), (value) => Math.round(value * 100) / 100 + 0);
