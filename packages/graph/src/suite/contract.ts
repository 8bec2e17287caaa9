import type { Value } from '../core/builder.ts';
import type { Executor } from '../core/executor.ts';
import type { Graph, Type } from '../core/graph.ts';
import { GraphBuilder } from '../passes/graph-builder.ts';
import { expectElements, expectFailure } from './expect.ts';

const PAIR: Type = { dtype: 'float32', shape: [2] };
const INDEX: Type = { dtype: 'int32', shape: [1] };
const pair = (a: number, b: number): Float32Array => Float32Array.of(a, b);

/** A graph with one input and two pairs of state. `write` gives the outputs, and the new state if it changes. */
function graphOf(
  input: Type,
  write: (b: GraphBuilder, x: Value, first: Value, second: Value) => [Value[], Value[]?],
): Graph {
  const b = new GraphBuilder();
  b.origin = 'layer probe';
  return b.finish(...write(b, b.input(input), b.state(PAIR), b.state(PAIR)));
}

type AnyExecutor = Executor<boolean>;
const twoPairs = (executor: AnyExecutor): ReturnType<AnyExecutor['store']>[] =>
  [pair(1, 2), pair(3, 4)].map((elements) => executor.store(PAIR, elements));

/** What an executor promises, besides the values of ops. */
export const contract: Record<string, (executor: AnyExecutor) => Promise<void>> = {
  async 'programs share state, and an update sees the old values'(executor) {
    const state = twoPairs(executor);
    const swap = executor.prepare(graphOf(PAIR, (b, x, first, second) => [[first], [second, b.add(first, x)]]));
    expectElements('The output', (await swap.run([pair(10, 10)], state))[0]!, [1, 2]);
    const subtract = executor.prepare(graphOf(PAIR, (b, _, first, second) => [[b.sub(second, first)]]));
    expectElements('The difference', (await subtract.run([pair(0, 0)], state))[0]!, [8, 8]);
    await swap.run([pair(20, 20)], state);
    for (const program of [swap, subtract]) program.dispose();
    expectElements('The state', await state[1]!.read(), [23, 24]);
    for (const entry of state) entry.dispose();
  },

  async "an optimizer's update leaves the old weight to those that read it"(executor) {
    const state = twoPairs(executor);
    const program = executor.prepare(
      graphOf(PAIR, (b, x, weight, velocity) => {
        const next = b.apply('momentum', [b.mul(weight, 2), velocity, x, b.scalar(1), b.scalar(0.5)], {
          nesterov: false,
        });
        return [[b.add(next[0]!, weight), velocity], next];
      }),
    );
    const outputs = await program.run([pair(0.5, 1)], state);
    const all = Float32Array.from(
      [...outputs, await state[0]!.read(), await state[1]!.read()].flatMap((each) => [...each]),
    );
    expectElements('The outputs and the state', all, [1, 3, 3, 4, 0, 1, 2, 3]);
    for (const part of [program, ...state]) part.dispose();
  },

  async 'state is copied in and out'(executor) {
    const elements = pair(1, 2);
    const stored = executor.store(PAIR, elements);
    elements.fill(7);
    (await stored.read()).fill(8);
    expectElements('The state', await stored.read(), [1, 2]);
    stored.write(elements);
    elements.fill(9);
    expectElements('The state', await stored.read(), [7, 7]);
    stored.dispose();
  },

  async 'a failed check gives its message, and changes no state'(executor) {
    const state = twoPairs(executor);
    const program = executor.prepare(
      graphOf(PAIR, (b, x, first, second) => {
        b.op('check', [x, b.op('less', [x, 5])], { message: 'It is "large".' });
        return [[], [b.add(first, 1), b.op('sgd', [second, first, 1])]];
      }),
    );
    await expectFailure(() => program.run([pair(1, 9)], state), /^In layer probe: It is "large"\.$/);
    await program.run([pair(1, 2)], state);
    expectElements(
      'The state',
      Float32Array.of(...(await state[0]!.read()), ...(await state[1]!.read())),
      [2, 3, 2, 2],
    );
    for (const part of [program, ...state]) part.dispose();
  },

  async 'an index out of range is an error that names its origin'(executor) {
    const state = twoPairs(executor);
    const program = executor.prepare(
      graphOf(INDEX, (b, index, table) => [[b.op('gather', [table, index], { axis: 0, batchDims: 0 })]]),
    );
    for (const index of [2, -1])
      await expectFailure(() => program.run([Int32Array.of(index)], state), /^In layer probe: .*not in \[0, 2\)/);
    expectElements('The output', (await program.run([Int32Array.of(1)], state))[0]!, [2]);
    for (const part of [program, ...state]) part.dispose();
  },

  async 'an index out of range changes no state, even in a scan or where the update does not depend on it'(executor) {
    const state = twoPairs(executor);
    const take = (b: GraphBuilder, table: Value, index: Value): Value =>
      b.op('gather', [table, index], { axis: 0, batchDims: 0 });
    const uses = [
      take,
      (b: GraphBuilder, table: Value, index: Value) =>
        b.scan([b.scalar(0)], [index], false, ([sum], [row]) => ({
          carries: [b.add(sum!, take(b, table, row!))],
          rows: [],
        })).carries[0]!,
    ];
    for (const use of uses) {
      const program = executor.prepare(
        graphOf(INDEX, (b, index, table, other) => {
          const updated = b.op('sgd', [other, b.fill([2], 1), 1]);
          return [[use(b, b.op('sin', [b.op('tanh', [table])]), index)], [table, updated]];
        }),
      );
      for (let run = 0; run < 10; run++)
        await expectFailure(() => program.run([Int32Array.of(2)], state), /not in \[0, 2\)/);
      expectElements('The state', await state[1]!.read(), [3, 4]);
      program.dispose();
    }
    for (const entry of state) entry.dispose();
  },

  async 'a scan gives the same bits on every run'(executor) {
    const state = twoPairs(executor);
    const program = executor.prepare(
      graphOf({ dtype: 'float32', shape: [9, 2] }, (b, x, first, factor) => {
        const end = b.scan([first], [x], true, ([sum], [row]) => ({
          carries: [b.op('sin', [b.add(b.mul(sum!, factor), row!)])],
          rows: [sum!],
        }));
        return [[b.concat([b.reshape(end.rows[0]!, [18]), end.carries[0]!])]];
      }),
    );
    const results = new Set<string>();
    for (let run = 0; run < 100; run++)
      results.add(String(await program.run([new Float32Array(18).map((_, i) => i / 7)], state)));
    if (results.size > 1) throw new Error(`The runs gave ${results.size} different results.`);
    for (const part of [program, ...state]) part.dispose();
  },
};
