import type { Elements, Executor } from '../core/executor.ts';
import type { Graph } from '../core/graph.ts';
import { printGraph } from '../core/print.ts';
import { isComposite, type OpName } from '../ops/table.ts';
import { GraphBuilder } from '../passes/graph-builder.ts';
import { optimize } from '../passes/optimize.ts';
import { contract } from './contract.ts';
import { expectElements } from './expect.ts';
import { elementwise } from './uses/elementwise.ts';
import { layout } from './uses/layout.ts';
import { network } from './uses/network.ts';
import type { Use } from './uses/use.ts';
import { windows } from './uses/windows.ts';

/** The type asks for every op. */
const uses: Record<OpName, () => Use[]> = { ...elementwise, ...layout, ...windows, ...network };

/** Gives the right outputs of a graph that has no state, as by running its ops eagerly. */
export type Oracle = (graph: Graph, inputs: readonly Elements[]) => Elements[];

/** One test, for any test runner. It rejects, and says what differs, if the executor fails it. */
export interface ExecutorTest {
  name: string;
  run(executor: Executor<boolean>, oracle: Oracle): Promise<void>;
}

async function tryUse(op: string, [samples, attrs]: Use, executor: Executor<boolean>, oracle: Oracle): Promise<void> {
  const b = new GraphBuilder();
  const whole = b.finish(
    b.apply(
      op,
      samples.map((sample) => b.input(sample)),
      attrs,
    ),
  );
  const inputs = samples.map(({ elements }) => elements);
  const expected = oracle(whole, inputs);
  // An executor may have a kernel for a composite, and must also be able to run its definition.
  for (const graph of isComposite(op) ? [whole, optimize(whole, (other) => other !== op)] : [whole]) {
    let program;
    try {
      program = executor.prepare(graph);
      const outputs = await program.run(inputs, []);
      expected.forEach((elements, index) => expectElements(`Output ${index}`, outputs[index]!, elements));
    } catch (error) {
      const form = graph === whole ? '' : 'the definition of ';
      throw new Error(`${(error as Error).message} That is from ${form}\n${printGraph(whole)}`, { cause: error });
    } finally {
      program?.dispose();
    }
  }
}

/** The tests that every executor must pass: one for each op, and some for state, errors and repeatability. */
export const executorTests: readonly ExecutorTest[] = [
  ...Object.entries(uses).map(([op, make]) => ({
    name: op,
    async run(executor: Executor<boolean>, oracle: Oracle): Promise<void> {
      for (const use of make()) await tryUse(op, use, executor, oracle);
    },
  })),
  ...Object.entries(contract).map(([name, run]) => ({ name, run })),
];
