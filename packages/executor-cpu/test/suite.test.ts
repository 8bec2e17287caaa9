import { executorTests } from '@x/graph/suite';
import { describe, test } from 'vitest';
import { oracle } from '../../tfjs-backend/test/compile/oracle.ts';
import { executors } from './support.ts';

describe.each(executors)('the %s kernels', (_, executor) => {
  test.each(executorTests)('$name', ({ run }) => run(executor, oracle));
});
