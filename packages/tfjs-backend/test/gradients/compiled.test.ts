import { expect, test } from 'vitest';
import { hasTensorFlow } from '../../../../tooling/test-tools/src/index.ts';
import { compile } from '../../src/compile/compile.ts';
import { useRuntime } from '../../src/runtime/use-runtime.ts';
import { cases } from './sweep/cases.ts';
import { Draw } from './sweep/draw.ts';

const { tf } = await useRuntime({ device: 'cpu' });

const drawn = cases.map(([name, make]) => ({ name, ...make(new Draw(name, 'compiled'), tf) }));

const inputsAt = (scale) =>
  drawn.map(({ inputs }) => inputs.map(({ values, shape }) => tf.tensor(values, shape).mul(scale)));

// The sine makes each op's dy depend on the inputs, so that the graph cannot fold the gradient into a constant.
const allGradients = (inputs) => drawn.map(({ f }, i) => tf.grads((...xs) => f(...xs).sin())(inputs[i]));

test('every op of the sweep, and its gradient, compiles and agrees with the eager run', () => {
  const compiled = compile(allGradients, { strict: true });
  for (const scale of [1, 1.01, 1.02]) {
    tf.tidy(() => {
      const inputs = inputsAt(scale);
      const [actual, expected] = [compiled(inputs), allGradients(inputs)];
      const isClose = (a, b) => a.sub(b).abs().lessEqual(b.abs().add(1).mul(1e-3)).all().arraySync();
      const differing = drawn.filter((_, i) => !actual[i].every((gradient, j) => isClose(gradient, expected[i][j])));
      expect(differing.map(({ name }) => name)).toEqual([]);
    });
  }
  expect(compiled.isCompiled).toBe(true);
  compiled.dispose();
});

test.skipIf(!hasTensorFlow())('no op or gradient leaks a handle of the addon', async () => {
  await useRuntime({ device: 'cpu', executor: 'tensorflow' });
  const run = () => tf.tidy(() => void allGradients(inputsAt(1)));
  // Constants get their handles on first use.
  run();
  const before = tf.backend().binding.getNumOfTensors();
  run();
  expect(tf.backend().binding.getNumOfTensors()).toBe(before);
});
