import { CpuExecutor } from '@x/executor-cpu';
import { GraphBuilder } from '@x/graph';
import { describe, expect, test } from 'vitest';
import { rematerialize } from '../src/passes/rematerialize.ts';
import { tangle } from './random-graphs.ts';
import { chooser, executors, expectClose, reference, runTwice } from './support.ts';

const float = (...shape) => ({ dtype: 'float32', shape });

const ROUNDINGS = {
  bfloat16: (values) => new Float32Array(new Uint32Array(values.buffer).map((bits) => bits & 0xffff0000).buffer),
  // Every fifth is so small that it is denormal in 16 bits.
  float16: (values) => values.map((x, i) => Math.round(x * 1024) / (i % 5 ? 1024 : 2 ** 24)),
};

describe.each(executors)('on %s', (_, executor) => {
  const TABLE = float(2100, 40);

  test.each(Object.entries(ROUNDINGS))(
    'a matrix that %s holds exactly takes half the memory, and gives the same bits',
    (_, round) => {
      const choose = chooser(1);
      const weights = round(choose.elements(TABLE));
      const b = new GraphBuilder();
      const [x, table] = [b.input(float(9, 40)), b.state(TABLE)];
      const ids = b.constant([5, 2099, 0, 1, 2, 3, 4, 5, 6], [9], 'int32');
      const logits = b.matMul(x, table, false, true);
      const graph = b.finish([
        ...[
          logits,
          b.matMul(logits, table),
          b.matMul(b.narrow(x, 0, 0, 2), table, false, true),
          b.matMul(table, x, false, true),
        ],
        ...[
          b.op('gather', [table, ids], { axis: 0, batchDims: 0 }),
          b.op('sin', [b.transpose(table)]),
          b.mean(table, [0]),
          table,
        ],
        ...b.apply('linearCrossEntropy', [x, table, ids], { transposeB: true, gradient: true }),
      ]);
      const inputs = graph.inputs.map(choose.elements);
      const [state, program] = [executor.store(TABLE, weights), executor.prepare(graph)];
      expect([state.bytes, state.read()]).toEqual([2 * weights.length, weights]);
      expect(state.read(5)).toEqual(weights.slice(0, 5));
      const narrow = program.run(inputs, [state]);
      expectClose(narrow, reference(graph, inputs, [weights]).slice(0, narrow.length), () => 'the graph');

      const update = new GraphBuilder();
      const writer = executor.prepare(update.finish([], [update.mul(update.state(TABLE), 1)]));
      writer.run([], [state]);
      expect([state.bytes, state.read(5)]).toEqual([4 * weights.length, weights.slice(0, 5)]);
      expect(program.run(inputs, [state])).toEqual(narrow);
      for (const part of [state, program, writer]) part.dispose();
    },
  );

  test('one element that needs more bits keeps a matrix in 32', () => {
    const weights = ROUNDINGS.bfloat16(chooser(2).elements(TABLE));
    const state = executor.store(TABLE, weights);
    for (const odd of [1 + 2 ** -20, 65_600, 1e-30]) {
      state.write(weights.with(-1, odd));
      expect([state.bytes, state.read().at(-1)]).toEqual([4 * weights.length, Math.fround(odd)]);
    }
    state.dispose();
  });
});

/** A step of SGD through 32 residual layers, each of which keeps four values of 256 KiB for the backward pass. */
function deepStep() {
  const b = new GraphBuilder();
  let x = b.input(float(2048, 32));
  const layers = Array.from({ length: 32 }, (_, index) => {
    const [input, weight] = [x, b.state(float(32, 32))];
    const sums = b.mul(b.matMul(input, weight), 0.1);
    const mask = b.op('dropoutMask', [b.constant([index, 1], [2], 'int32'), b.scalar(0.1)], { shape: sums.shape });
    const gate = b.op('tanh', [sums]);
    const waves = b.op('exp', [b.op('neg', [b.op('abs', [gate])])]);
    const hidden = b.op('sigmoid', [b.matMul(waves, weight)]);
    x = b.add(input, b.mul(b.mul(hidden, mask), 0.1));
    return { input, weight, gate, waves, hidden, mask };
  });
  let dx = x;
  const updates = layers.toReversed().map(({ input, weight, gate, waves, hidden, mask }) => {
    const dHidden = b.op('sigmoidGrad', [b.mul(dx, mask), hidden]);
    const dSums = b.op('tanhGrad', [b.mul(b.matMul(dHidden, weight, false, true), waves), gate]);
    dx = b.add(dx, b.mul(b.matMul(dSums, weight, false, true), 0.01));
    return b.op('sgd', [weight, b.matMul(input, dSums, true), 1e-4]);
  });
  return b.finish([dx], updates.reverse());
}

test('a step that would not fit computes values again, to the same bits, and one that cannot is refused with its sizes', async () => {
  const [graph, choose] = [deepStep(), chooser(3)];
  const given = [graph, graph.inputs.map(choose.elements), graph.state.map(choose.elements)];
  const within = async (megabytes) => runTwice(await CpuExecutor.start({ memoryLimit: megabytes * 2 ** 20 }), ...given);
  const bytes = (results) => Buffer.concat(results.map(({ buffer }) => Buffer.from(buffer)));
  // Keeping everything takes over 32 MiB.
  expect(bytes(await within(18)).equals(bytes(await within(1000)))).toBe(true);
  await expect(within(4)).rejects.toThrow(
    /needs 1 MiB for its weights.*and \d+ MiB to compute in, but only 4 MiB.*smaller batches/,
  );
});

test.each([0, 0.5, 1])(
  'computing a share of %d again, and all that is cheap, changes no result of a random graph',
  (share) => {
    for (let seed = 0; seed < 15; seed++) {
      const choose = chooser(seed);
      const graph = tangle(choose);
      const given = [graph.inputs.map(choose.elements), graph.state.map(choose.elements)];
      const [expected, actual] = [graph, rematerialize(graph, share)].map((each) => reference(each, ...given));
      expectClose(actual, expected, () => `seed ${seed}`);
    }
    expect(rematerialize(deepStep(), share).nodes.length).toBeGreaterThan(deepStep().nodes.length);
  },
);

test('nothing grows with the number of shapes seen', () => {
  const [[, executor]] = executors;
  function run(first, end) {
    for (let rows = first; rows < end; rows++) {
      const b = new GraphBuilder();
      const x = b.input(float(1 + (rows % 97), 1 + (rows % 89)));
      const program = executor.prepare(b.finish([b.op('tanh', [b.matMul(x, x, false, true)])]));
      program.run([new Float32Array(x.shape[0] * x.shape[1])], []);
      program.dispose();
      if (rows % 200 === 0) globalThis.gc();
    }
    return process.memoryUsage().rss / 2 ** 20;
  }
  const before = run(0, 1500);
  expect(run(1500, 6000) - before).toBeLessThan(15);
});

test('a disposed executor refuses to run, and its state can still be read', async () => {
  const executor = await CpuExecutor.start({ threads: 3 });
  const b = new GraphBuilder();
  const program = executor.prepare(b.finish([b.op('neg', [b.state(float(1))])]));
  const state = executor.store(float(1), Float32Array.of(2));
  executor.dispose();
  expect(() => program.run([], [state])).toThrow('The executor is disposed.');
  expect(state.read()).toEqual(Float32Array.of(2));
});
