import { defineConfig } from 'vitest/config';
import base from './vitest.ts';

/** `check:models`: the comparisons with PyTorch, Keras and ONNX, which need the Python in `.cache/oracles`. */
export default defineConfig({
  ...base,
  test: { ...base.test, include: ['{packages,apps}/*/test/**/*.check.ts'], testTimeout: 900_000, hookTimeout: 900_000 },
});
