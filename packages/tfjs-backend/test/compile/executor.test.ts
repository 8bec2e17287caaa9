import { TensorFlowExecutor } from '@x/executor-tensorflow';
import { executorTests } from '@x/graph/suite';
import { describe, test } from 'vitest';
import { hasTensorFlow } from '../../../../tooling/test-tools/src/index.ts';
import { oracle } from './oracle.ts';

const executor = hasTensorFlow() && new TensorFlowExecutor();

describe.skipIf(!executor)('on libtensorflow', () => {
  test.each(executorTests)('$name', ({ run }) => run(executor, oracle));
});
