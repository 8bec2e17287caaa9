import { XlaExecutor } from '@x/executor-xla';
import { executorTests } from '@x/graph/suite';
import { describe, test } from 'vitest';
import { oracle } from '../compile/oracle.ts';

const plugin = process.env.X_TRAIN_PJRT;
const executor = plugin && new XlaExecutor({ plugin });

describe.skipIf(!executor)('on XLA', () => {
  test.each(executorTests)('$name', ({ run }) => run(executor, oracle));
});
