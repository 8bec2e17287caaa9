import { findKernels, KernelExecutor, TensorFlowExecutor } from '@x/executor-tensorflow';
import { executorTests } from '@x/graph/suite';
import { describe, test } from 'vitest';
import { oracle } from './oracle.ts';

process.env.TF_CPP_MIN_LOG_LEVEL = '3';

const executors = { TensorFlow: new TensorFlowExecutor() };
for (const choice of findKernels('auto') ? ['auto', 'avx2'] : [])
  executors[`the kernels (${choice})`] = new KernelExecutor(findKernels(choice).file, 2);

describe.each(Object.entries(executors))('on %s', (_, executor) => {
  test.each(executorTests)('$name', ({ run }) => run(executor, oracle));
});
