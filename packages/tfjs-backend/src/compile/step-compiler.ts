// The recorder turns each call of a step into a graph, and has an executor run it. It traces on every call, not only
// on the first, so a step may branch, count or use a changing number like any other JavaScript.
//
// Take the step `(x) => w.assign(w.add(x.mul(rate)))`, with a variable `w` and a JavaScript number `rate`.
//
// 1. Recording (recording/). The step runs on a backend of tfjs whose tensors have a shape but no values, and kernels/
//    translates each op into nodes. Numbers from JavaScript are "feeds": the node holds only their type, and the values
//    are collected beside it. The call leaves this trace, with the feeds [x, rate]:
//
//      a = #feed float32[2]    b = #feed float32[]    c = mul(a, b)    d = #variable w    e = add(d, c)
//      #assign(d, e)           #end()
//
// 2. Cache lookup (recording/trace.ts). The traces of all calls share a prefix tree. A second call with another rate
//    passes through the same nodes and so reaches the same `#end`, which is the cache key. An `x` of another shape
//    starts a new branch, with an `#end` of its own.
// 3. Lowering (running/executable.ts). On a cache miss, the trace becomes a graph with the feeds as inputs and `w` as
//    its state, and the executor prepares it.
// 4. Running (running/finish.ts). The graph runs on this call's feeds. `w` is updated in the executor's buffer, and is
//    copied back only when something reads it. Tensors that the step returned get their values now.
//
// Skipping (skipping/) shortens the first stage: where our own code has run from the same node before and its guards
// hold, the recording jumps to the node at which that code ended. A step that needs values while it is being recorded,
// as `dataSync` does, falls back to eager execution (recording/evaluation.ts).
import * as tf from '@tensorflow/tfjs';
import { printGraph, type Elements, type Graph } from '@x/graph';
import { maskOf } from '@x/tfjs-patches';
import { setMask } from '@x/tfjs-patches/internal';
import { asInputs } from './recording/arguments.ts';
import { Recording, recording, type FeedSource } from './recording/recording.ts';
import { TraceNode } from './recording/trace.ts';
import { finishAfterFailure, finishEagerly, finishWithGraph } from './running/finish.ts';
import { Executable } from './running/executable.ts';
import { storedVariable, type AnyExecutor } from './running/buffers.ts';
import { canWait, withoutWaiting } from './running/waiting.ts';
import { joinTensors, splitTensors } from './tensor-tree.ts';

/** The options of `compile`, which steps take as their option `compile`. */
export interface CompileOptions {
  /** Whether to throw where the step would otherwise warn and run eagerly. Default false. */
  strict?: boolean;
  /** How many graphs are cached. The least recently used one is evicted, and is made again if needed. Default 512. */
  maxGraphs?: number;
  /** The function that is given the warning when the step falls back to eager execution. Default `console.warn`. */
  warn?: (message: string) => void;
}

/** What a checkpoint keeps of a compiled function. */
export interface CompilerState {
  /** Why the step has fallen back to eager execution for good, or null if it has not. */
  obstacle: string | null;
  /** The id of a `createStep`'s random stream, which keeps its draws apart from those of other steps. */
  stream?: number;
}

/** After this many evictions in a row the cache is evidently useless, and the user is warned. */
const NEW_GRAPHS_BEFORE_WARNING = 100;

type Step = (...args: unknown[]) => unknown;

/** An executor that can also show a graph after its optimization passes, which `graphText` prints. */
export type StepExecutor = AnyExecutor & { optimize(graph: Graph): Graph };

/** The executor for each of tfjs's backends, by the backend's name. Steps on a backend without one run eagerly. */
export const executors = new Map<string, StepExecutor>();

/** Executors that return promises, by backend. They are preferred wherever the step's caller can await a result. */
export const asyncExecutors = new Map<string, StepExecutor>();

/** Moves a variable into the executor before its first step, so that tfjs's copy of a large weight is freed early. */
export function moveToExecutor(variable: tf.Variable): void {
  const executor = executors.get(tf.getBackend());
  if (executor && !asyncExecutors.has(tf.getBackend())) storedVariable(variable, executor);
}

const executorForSteps = (): StepExecutor | undefined =>
  (canWait() && asyncExecutors.get(tf.getBackend())) || executors.get(tf.getBackend());

/** Records each call of a step, and runs the graph of what it did. */
export class StepCompiler {
  fallbackReason: string | undefined;
  readonly #step: Step;
  readonly #findExecutor: () => StepExecutor | undefined;
  readonly #options: Required<CompileOptions>;
  readonly #root = new TraceNode();
  /** The cached graphs by the last node of their trace, with the least recently used one first. */
  readonly #executables = new Map<TraceNode, Executable>();
  #executor: StepExecutor | undefined;
  #last: Executable | undefined;
  #lastingFallback: string | undefined;
  #ranGraph = false;
  #evictionsInARow = 0;

  constructor(step: Step, options: CompileOptions, findExecutor = executorForSteps) {
    this.#findExecutor = findExecutor;
    const { strict = false, maxGraphs = 512, warn = (message) => console.warn(message) } = options;
    if (!Number.isInteger(maxGraphs) || maxGraphs < 1)
      throw new RangeError(`maxGraphs must be a positive integer, not ${maxGraphs}.`);
    this.#step = step;
    this.#options = { strict, maxGraphs, warn };
  }

  get isCompiled(): boolean {
    return this.#ranGraph && this.fallbackReason === undefined;
  }

  get graphText(): string | undefined {
    return this.#last && printGraph(this.#executor!.optimize(this.#last.graph));
  }

  call(args: unknown[]): unknown {
    // Inside another compiled step or a gradient, this step's ops must become part of the outer trace or tape.
    if (this.#lastingFallback || recording() || tf.engine().isTapeOn()) return runEagerly(this.#step, args);
    const executor = this.#findExecutor();
    if (!executor) {
      this.fallbackReason = "the device 'js' runs no graphs";
      if (this.#options.strict) this.#fallBack(this.fallbackReason);
      return runEagerly(this.#step, args);
    }
    if (executor !== this.#executor) this.dispose();
    this.#executor = executor;

    const call = new Recording(this.#root);
    call.rerun = this.#rerun;
    let result: unknown;
    try {
      result = call.record(() => asInputs(call, args, () => runEagerly(this.#step, args)));
      if (!call.fallbackReason) finishWithGraph(call, (end) => this.#executableOf(end));
      else {
        this.#fallBackForGood(call.fallbackReason);
        finishEagerly(call);
      }
      return result;
    } catch (error) {
      call.record(() => tf.dispose(splitTensors(result).tensors));
      finishAfterFailure(call);
      throw error;
    } finally {
      call.close();
      if (!this.#executables.has(call.node)) call.node.prune();
    }
  }

  stateDict(): CompilerState {
    return { obstacle: this.#lastingFallback ?? null };
  }

  loadStateDict({ obstacle }: CompilerState): void {
    this.#lastingFallback = undefined;
    if (obstacle) this.#fallBackForGood(obstacle);
  }

  dispose(): void {
    for (const end of this.#executables.keys()) this.#drop(end);
    this.#last = undefined;
  }

  readonly #rerun = (end: TraceNode, feedSources: readonly FeedSource[]): Elements[] | undefined => {
    if (recording() || tf.engine().isTapeOn() || !this.#executables.has(end)) return undefined;
    if (asyncExecutors.has(tf.getBackend()) || executors.get(tf.getBackend()) !== this.#executor) return undefined;
    const call = new Recording(this.#root);
    try {
      call.record(() => call.feedFrom(feedSources));
      return this.#executableOf(end).run(call.feeds, []) as Elements[];
    } catch (error) {
      finishAfterFailure(call);
      throw error;
    }
  };

  #executableOf(end: TraceNode): Executable {
    const known = this.#executables.get(end);
    const executable = (this.#last = known ?? new Executable(end, this.#executor!));
    this.#executables.delete(end);
    this.#executables.set(end, executable);
    this.#ranGraph = true;
    if (known && this.#evictionsInARow < NEW_GRAPHS_BEFORE_WARNING) this.#evictionsInARow = 0;
    if (this.#executables.size <= this.#options.maxGraphs) return executable;
    this.#drop(this.#executables.keys().next().value!);
    if (++this.#evictionsInARow === NEW_GRAPHS_BEFORE_WARNING) {
      this.#options.warn(
        `${this.#name} needs a new graph on every call, which is slow: its shapes, or the places of its slices, keep changing. ` +
          'Pad batches to a few sizes, pick changing places with tf.gather, or raise maxGraphs.',
      );
    }
    return executable;
  }

  #drop(end: TraceNode): void {
    this.#executables.get(end)!.dispose();
    this.#executables.delete(end);
    end.prune();
  }

  get #name(): string {
    return this.#step.name ? `The step ${this.#step.name}` : 'The step';
  }

  #fallBackForGood(reason: string): void {
    this.#fallBack(reason);
    this.#lastingFallback = reason;
    this.dispose();
  }

  #fallBack(reason: string): void {
    if (this.#options.strict) throw new Error(`${this.#name} cannot be compiled: ${reason}.`);
    if (this.fallbackReason === undefined)
      this.#options.warn(`${this.#name} runs eagerly, which is slower: ${reason}.`);
    this.fallbackReason ??= reason;
  }
}

/** Runs a step op by op, and frees all tensors that it makes and does not return. */
export function runEagerly(step: Step, args: unknown[]): unknown {
  let frame: unknown;
  const tensors = tf.tidy(() => {
    const result = splitTensors(refusePromise(withoutWaiting(() => step(...args))));
    frame = result.frame;
    // Results are cloned so that the caller can free them, even if the step returned a variable or a captured tensor.
    return result.tensors.map((tensor) => setMask(tf.clone(tensor), maskOf(tensor)));
  });
  return joinTensors(frame, tensors);
}

export function refusePromise<Result>(result: Result): Result {
  if (result instanceof Promise) throw new TypeError('A compiled step cannot be async. Await before or after it.');
  return result;
}
