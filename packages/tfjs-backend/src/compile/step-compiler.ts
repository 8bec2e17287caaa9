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
  /** Throw where the step would otherwise warn and run eagerly. Default false. */
  strict?: boolean;
  /** How many graphs are kept. The one that ran longest ago makes room, and is made again if it is needed. Default 512. */
  maxGraphs?: number;
  /** Takes the warning when the step falls back. Default `console.warn`. */
  warn?: (message: string) => void;
}

/** What a checkpoint keeps of a compiled function. */
export interface CompilerState {
  /** Why no call runs as a graph. */
  obstacle: string | null;
  /** What sets the random draws of a `createStep` apart from those of other steps. */
  stream?: number;
}

/** So many new graphs in a row, beyond those that are kept, mean that hardly any will serve twice. */
const NEW_GRAPHS_BEFORE_WARNING = 100;

type Step = (...args: unknown[]) => unknown;

/** An executor, with the graph as it would run it, for `graphText`. */
export type StepExecutor = AnyExecutor & { optimize(graph: Graph): Graph };

/** The executor that goes with each of tfjs's backends. Steps on another backend run eagerly. */
export const executors = new Map<string, StepExecutor>();

/** Those that go before them, for a caller who can wait. */
export const asyncExecutors = new Map<string, StepExecutor>();

/** Hands a variable's value to the executor now, and not at its first step, so that tfjs's copy of a large one can be freed. */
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
  /** By the end of their way. The one that ran last comes last. */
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
    // Inside another compiled step or a gradient, the ops belong to the outer one.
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
    // The clones are the caller's to free, whereas the step may return a variable or a tensor that it captured.
    return result.tensors.map((tensor) => setMask(tf.clone(tensor), maskOf(tensor)));
  });
  return joinTensors(frame, tensors);
}

export function refusePromise<Result>(result: Result): Result {
  if (result instanceof Promise) throw new TypeError('A compiled step cannot be async. Await before or after it.');
  return result;
}
