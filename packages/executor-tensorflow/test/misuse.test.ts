import { TensorFlowExecutor } from '@x/executor-tensorflow';
import { GraphBuilder } from '@x/graph';
import { expect, test } from 'vitest';
import { hasTensorFlow } from '../../../tooling/test-tools/src/index.ts';

const PAIR = { dtype: 'float32', shape: [2] };
const pair = Float32Array.of(1, 2);

test.skipIf(!hasTensorFlow())('what does not fit a program is an error, and never reaches native memory', () => {
  const executor = new TensorFlowExecutor();
  const b = new GraphBuilder();
  const sum = b.add(b.input(PAIR), b.state(PAIR));
  const program = executor.prepare(b.finish([sum], [sum]));
  const [state, small] = [executor.store(PAIR, pair), executor.store({ ...PAIR, shape: [1] }, Float32Array.of(1))];

  expect(() => program.run([pair], [])).toThrow(/takes 1 inputs and 1 entries of state, not 1 and 0/);
  expect(() => program.run([], [state])).toThrow(/not 0 and 1/);
  expect(() => program.run([pair], [small])).toThrow(/state 0 must have 2 elements/);
  expect(() => program.run([Float32Array.of(1)], [state])).toThrow(/1 elements for 2 places/);
  expect(() => state.write(Float32Array.of(1))).toThrow(/1 elements for 2 places/);
  expect(program.run([pair], [state])).toEqual([Float32Array.of(2, 4)]);

  for (const part of [state, state, small]) part.dispose();
  expect(() => state.read()).toThrow(/disposed/);
  expect(() => program.run([pair], [state])).toThrow(/disposed/);
  for (const part of [program, program]) part.dispose();
  expect(() => program.run([pair], [executor.store(PAIR, pair)])).toThrow(/disposed/);
});
