import { CpuExecutor } from '@x/executor-cpu';
import { GraphBuilder } from '@x/graph';
import { expect, test } from 'vitest';
import { checkingIndices } from '../../src/runtime/check-indices.ts';

test('a bad index is found before the kernel, which on a GPU would not', async () => {
  const b = new GraphBuilder();
  b.origin = 'layer words';
  const inputs = [b.constant([5, 6]), b.input({ dtype: 'int32', shape: [1] })];
  const graph = b.finish([b.op('gather', inputs, { axis: 0, batchDims: 0 })]);
  const program = checkingIndices(await CpuExecutor.start()).prepare(graph);
  expect(program.run([Int32Array.of(1)], [])).toEqual([Float32Array.of(6)]);
  for (const index of [-1, 2])
    expect(() => program.run([Int32Array.of(index)], [])).toThrow('In layer words: An index is not in [0, 2).');
});
