import { createHash } from 'node:crypto';
import { NodeError, type Graph } from '@x/graph';
import type { Context, Handle } from '../library/context.ts';
import { encodeFunction } from '../library/encode-function.ts';
import { causeOf, failedNode } from '../library/errors.ts';
import { lower } from './lower.ts';

/** A graph that TensorFlow can run. */
export interface Callable {
  /** Takes the inputs and then the variables. */
  call(args: Handle[]): Handle[];
  dispose(): void;
}

/** The functions in a context. Preparing one is most of the cost of a new graph, so graphs share them where they can. */
export class Functions {
  readonly #context: Context;
  readonly #users = new Map<string, number>();

  constructor(context: Context) {
    this.#context = context;
  }

  load(graph: Graph, unrolls: boolean): Callable {
    const context = this.#context;
    const lowered = lower(graph, unrolls);
    const name = `step_${createHash('sha1').update(encodeFunction('', lowered)).digest('hex')}`;
    if (!this.#users.has(name)) context.addFunction(encodeFunction(name, lowered));
    this.#users.set(name, (this.#users.get(name) ?? 0) + 1);

    const literals = lowered.literals.map(({ type, elements }) => context.upload(type, elements));
    const args = new BigUint64Array(lowered.args.length);
    args.set(literals.map(BigInt), args.length - literals.length);
    const origins = new Map(lowered.nodes.flatMap(({ name, origin }) => (origin ? [[name, origin]] : [])));
    return callable(context, name, args, graph.outputs.length, origins, () => {
      context.free(literals);
      this.#release(name);
    });
  }

  #release(name: string): void {
    const users = this.#users.get(name)! - 1;
    if (users > 0) return void this.#users.set(name, users);
    this.#users.delete(name);
    this.#context.removeFunction(name);
  }
}

function callable(
  context: Context,
  name: string,
  args: BigUint64Array,
  results: number,
  origins: Map<string, string>,
  dispose: () => void,
): Callable {
  return {
    call(given) {
      given.forEach((handle, index) => (args[index] = BigInt(handle)));
      try {
        return context.call(name, args, results);
      } catch (error) {
        const { message } = error as Error;
        throw new NodeError(causeOf(message), origins.get(failedNode(message)!));
      }
    },
    dispose,
  };
}
