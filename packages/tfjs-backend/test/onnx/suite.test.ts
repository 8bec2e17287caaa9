import { startOnnx } from '@x/executor-onnx';
import { executorTests } from '@x/graph/suite';
import { beforeAll, describe, test } from 'vitest';
import { testsWebGpu } from '../../../../tooling/test-tools/src/index.ts';
import { oracle } from '../compile/oracle.ts';

for (const provider of ['cpu', 'webgpu'] as const) {
  describe.skipIf(provider === 'webgpu' && !testsWebGpu)(`on ${provider}`, () => {
    let executor;
    beforeAll(async () => void (executor = await startOnnx({ provider, threads: 1 })));
    test.each(executorTests)('$name', ({ run }) => run(executor, oracle));
  });
}
