import {
  allocate,
  NodeError,
  sizeOf,
  valueTypes,
  type Elements,
  type Executor,
  type Graph,
  type Outcome,
  type Program,
  type Stored,
  type Type,
} from '@x/graph';
import { encodeModel, type OnnxValueInfo } from '../format/index.ts';
import { lowerGraph, optimizeForOnnx, storedType } from '../lowering/lower-graph.ts';
import type { Guard } from '../lowering/lowering.ts';
import type { Port, Provider, Results, Session } from './provider.ts';

type AnyProvider = Provider<unknown, boolean>;

/** Goes on at once with a plain result, and later with a promise. */
const then = <Given, Result>(
  given: Given | Promise<Given>,
  next: (given: Given) => Result,
): Result | Promise<Result> => (given instanceof Promise ? given.then(next) : next(given));

/** Makes calls take effect in order, though they end later. */
class Queue {
  #tail: Promise<unknown> | undefined;
  #failure: Error | undefined;

  constructor(isAsync: boolean) {
    if (isAsync) this.#tail = Promise.resolve();
  }

  /** For a call whose caller waits for it. */
  ask<Result>(call: () => Result | Promise<Result>): Result | Promise<Result> {
    if (!this.#tail) return call();
    const result = this.#tail.then(() => (this.#failure ? Promise.reject(this.#failure) : call()));
    this.#tail = result.catch(() => {});
    return result;
  }

  /** For a call whose caller does not wait. If it fails, the state is unknown, so all later calls fail. */
  tell(call: () => unknown): void {
    if (!this.#tail) call();
    else this.#tail = this.#tail.then(call).catch((error: Error) => (this.#failure ??= error));
  }
}

class Variable implements Stored<boolean> {
  /** None while it is empty or disposed of. */
  held: unknown;
  /** The value before the last, whose memory takes the next. A run that fails thus leaves `held` as it was. */
  #spare: unknown;
  /** To be called when `held` has been freed. */
  #onFreed: (() => void) | undefined;
  readonly #provider: AnyProvider;
  readonly #queue: Queue;
  readonly #type: Type;

  constructor(provider: AnyProvider, queue: Queue, type: Type) {
    [this.#provider, this.#queue, this.#type] = [provider, queue, storedType(type)];
  }

  read(): Elements | Promise<Elements> {
    return this.#queue.ask(() =>
      sizeOf(this.#type.shape) > 0 ? this.#provider.read(this.held) : allocate(this.#type),
    );
  }

  write(elements: Elements): void {
    const copy = elements.slice();
    if (copy.length > 0)
      this.#queue.tell(() => then(this.#provider.hold(this.#type, copy), (held) => this.become(held)));
  }

  spare(): unknown {
    return (this.#spare ??= this.#provider.hold(this.#type, allocate(this.#type)));
  }

  become(held: unknown, onFreed?: () => void): void {
    if (held && held === this.#spare) this.#spare = this.held;
    else if (this.held) this.#provider.free(this.held);
    this.#onFreed?.();
    [this.held, this.#onFreed] = [held, onFreed];
  }

  dispose(): void {
    this.#queue.tell(() => {
      this.become(undefined);
      if (this.#spare) this.#provider.free(this.#spare);
      this.#spare = undefined;
    });
  }
}

const shapeOf = ({ type }: OnnxValueInfo): number[] => type!.tensorType!.shape!.dim!.map(({ dimValue }) => dimValue!);

function checkGuards(guards: Guard[], extremes: Elements): void {
  guards.forEach(({ low, limit, message, origin }, index) => {
    const bad = [extremes[2 * index]!, extremes[2 * index + 1]!].find((value) => value < low || value >= limit);
    if (bad !== undefined) throw new NodeError(message ?? `The index ${bad} is not in [0, ${limit}).`, origin);
  });
}

/** Runs graphs on ONNX Runtime, through one of its providers. */
export class OnnxExecutor<Async extends boolean = false> implements Executor<Async> {
  readonly isAsync: Async;
  readonly #provider: AnyProvider;
  readonly #queue: Queue;

  constructor(provider: Provider<unknown, Async>) {
    [this.isAsync, this.#provider, this.#queue] = [provider.isAsync, provider, new Queue(provider.isAsync)];
  }

  store(type: Type, elements: Elements): Stored<Async> {
    const variable = new Variable(this.#provider, this.#queue, type);
    variable.write(elements);
    return variable as Stored<boolean> as Stored<Async>;
  }

  /** The graph after our passes, as it is translated. */
  optimize(graph: Graph): Graph {
    return optimizeForOnnx(graph, this.#provider.target);
  }

  prepare(graph: Graph): Program<Async> {
    const [provider, queue] = [this.#provider, this.#queue];
    const { model, guards } = lowerGraph(graph, { target: provider.target });
    const types = valueTypes(graph);
    const results = graph.outputs.map((output) => types[output]!);
    const shapes = new Map([...model.graph!.input!, ...model.graph!.output!].map((info) => [info.name, shapeOf(info)]));
    const portsOf = (letter: string, all: readonly Type[]): (Port & { place: number })[] =>
      all.flatMap((type, place) => {
        const [name, shape] = [letter + place, shapes.get(letter + place)];
        return shape ? { name, shape, dtype: storedType(type).dtype, place } : [];
      });
    const [inputs, state, updates] = [portsOf('x', graph.inputs), portsOf('s', graph.state), portsOf('u', graph.state)];
    const outputs = portsOf('y', results);
    const extremes: Port[] = guards.length > 0 ? [{ name: 'guards', dtype: 'int32', shape: [2 * guards.length] }] : [];

    const ports = { inputs, state, outputs: [...outputs, ...extremes], updates };
    const bytes = model.graph!.output!.length > 0 ? encodeModel(model) : undefined;
    const opened = bytes && queue.ask(() => provider.open(bytes, ports));
    const withSession = <Result>(use: (session?: Session<unknown, boolean>) => Result): Result | Promise<Result> =>
      then(opened, use);

    // A buffer on the GPU belongs to the session that made it, which must outlive it.
    const isOnGpu = provider.target === 'webgpu';
    let users = 1;
    function release(): void {
      if (--users > 0) return;
      // A model that failed to open has told its runs.
      queue.tell(() =>
        opened instanceof Promise
          ? opened.then(
              (session) => session.close(),
              () => {},
            )
          : opened?.close(),
      );
    }

    function finish(given: Results<unknown> | undefined, variables: readonly Variable[]): Elements[] {
      try {
        checkGuards(guards, given?.outputs[outputs.length] as Elements);
      } catch (error) {
        if (isOnGpu) for (const held of given!.updates) provider.free(held);
        throw error;
      }
      if (isOnGpu) users += updates.length;
      updates.forEach(({ place }, index) =>
        variables[place]!.become(given!.updates[index], isOnGpu ? release : undefined),
      );
      const all: Elements[] = [];
      outputs.forEach(({ place }, index) => (all[place] = given!.outputs[index]!));
      return results.map((type, place) => all[place] ?? allocate(type));
    }

    return {
      run(given, stored) {
        const variables = stored as readonly Stored<boolean>[] as readonly Variable[];
        const feeds = inputs.map(({ place }) => (provider.isAsync ? given[place]!.slice() : given[place]!));
        const start = (session?: Session<unknown, boolean>): Results<unknown> | Promise<Results<unknown>> | undefined =>
          session?.run(
            feeds,
            state.map(({ place }) => variables[place]!.held),
            (index) => variables[updates[index]!.place]!.spare(),
          );
        const run = (): unknown =>
          then(withSession(start) as Results<unknown> | undefined, (made) => finish(made, variables));
        return queue.ask(run) as Outcome<Elements[], Async>;
      },
      dispose: () => queue.tell(release),
    };
  }
}
