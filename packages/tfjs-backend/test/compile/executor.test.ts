import { TensorFlowExecutor } from '@x/executor-tensorflow';
import { executorTests } from '@x/graph/suite';
import { test } from 'vitest';
import { oracle } from './oracle.ts';

const executor = new TensorFlowExecutor();
test.each(executorTests)('$name', ({ run }) => run(executor, oracle));
