import { findKernels, KernelExecutor, TensorFlowExecutor } from '@x/executor-tensorflow';
import { allocate } from '@x/graph';
import { expect } from 'vitest';
import { instructionSets } from '../src/setup/kernels.ts';

process.env.TF_CPP_MIN_LOG_LEVEL = '3';
export const tensorflow = new TensorFlowExecutor();

/** The kernels for each instruction set that this machine runs. Three threads leave uneven shares. */
export const kernelExecutors = instructionSets().flatMap((name) => {
  const kernels = findKernels(name);
  if (!kernels && process.env.CI) throw new Error('The tests need the kernels, which x-train-setup builds.');
  return kernels ? [[name, new KernelExecutor(kernels.file, name === 'avx2' ? 3 : 2)]] : [];
});

/** A seeded source of choices. */
export function chooser(seed) {
  let state = seed * 2654435761 + 1;
  const unit = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const below = (limit) => Math.floor(unit() * limit);
  return {
    below,
    chance: (share) => unit() < share,
    of: (...items) => items[below(items.length)],
    elements: (type) => allocate(type).map(() => (type.dtype === 'float32' ? 2 * unit() - 1 : below(2))),
  };
}

/** The outputs of two runs, and the state after them. */
export function runTwice(executor, graph, inputs, initial) {
  const state = graph.state.map((type, index) => executor.store(type, initial[index]));
  const program = executor.prepare(graph);
  const results = [...program.run(inputs, state), ...program.run(inputs, state), ...state.map((each) => each.read())];
  for (const part of [program, ...state]) part.dispose();
  return results;
}

export function expectClose(actual, expected, what) {
  expected.forEach((wanted, index) => {
    const scale = wanted.reduce((most, x) => (Number.isFinite(x) ? Math.max(most, Math.abs(x)) : most), 1);
    const at = wanted.findIndex(
      (x, i) => !Object.is(actual[index][i], x) && !(Math.abs(actual[index][i] - x) <= 2e-4 * scale),
    );
    if (at >= 0) expect.fail(`Result ${index} has ${actual[index][at]} at ${at}, not ${wanted[at]}, in\n${what()}`);
    expect(actual[index]).toHaveLength(wanted.length);
  });
}
