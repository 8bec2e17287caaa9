import { CpuExecutor } from '@x/executor-cpu';
import { allocate } from '@x/graph';
import { expect } from 'vitest';
import { oracle } from '../../tfjs-backend/test/compile/oracle.ts';

const best = await CpuExecutor.start({ threads: 2 });
if (best.instructionSet === 'wasm' && process.env.CI)
  throw new Error(`The tests need native kernels: ${best.whyNotNative}.`);

/** The kernels for each instruction set that this machine runs. Three threads leave uneven shares. */
export const executors = [[best.instructionSet, best]];
for (const instructionSet of { avx512: ['avx2', 'wasm'], wasm: [] }[best.instructionSet] ?? ['wasm'])
  executors.push([
    instructionSet,
    await CpuExecutor.start({ instructionSet, threads: instructionSet === 'avx2' ? 3 : 2 }),
  ]);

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

/** What `runTwice` should give, from the JavaScript kernels of TensorFlow.js, which share no code with ours. */
export function reference(graph, inputs, initial) {
  const pure = {
    ...graph,
    inputs: [...graph.inputs, ...graph.state],
    state: [],
    outputs: [...graph.outputs, ...graph.updates],
  };
  const first = oracle(pure, [...inputs, ...initial]);
  const second = initial.length > 0 ? oracle(pure, [...inputs, ...first.slice(graph.outputs.length)]) : first;
  return [...first.slice(0, graph.outputs.length), ...second];
}
