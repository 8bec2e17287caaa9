import * as tf from '@tensorflow/tfjs';
import { printGraph, type Elements, type Graph } from '@x/graph';
import { maskOf } from '@x/tfjs-patches';
import { setMask } from '@x/tfjs-patches/internal';
import { asInputs } from './recording/arguments.ts';
import { Recording, recording, type Supply } from './recording/recording.ts';
import { Mark } from './recording/trail.ts';
import { finishAfterFailure, finishEagerly, finishWithGraph } from './running/finish.ts';
import { Plan } from './running/plan.ts';
import { storedVariable, type AnyExecutor } from './running/residence.ts';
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
  readonly #root = new Mark();
  /** By the end of their way. The one that ran last comes last. */
  readonly #plans = new Map<Mark, Plan>();
  #executor: StepExecutor | undefined;
  #last: Plan | undefined;
  #obstacle: string | undefined;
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
    if (this.#obstacle || recording() || tf.engine().isTapeOn()) return runEagerly(this.#step, args);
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
      if (!call.obstacle) finishWithGraph(call, (end) => this.#planOf(end));
      else {
        this.#giveUp(call.obstacle);
        finishEagerly(call);
      }
      return result;
    } catch (error) {
      call.record(() => tf.dispose(splitTensors(result).tensors));
      finishAfterFailure(call);
      throw error;
    } finally {
      call.close();
      if (!this.#plans.has(call.mark)) call.mark.cut();
    }
  }

  stateDict(): CompilerState {
    return { obstacle: this.#obstacle ?? null };
  }

  loadStateDict({ obstacle }: CompilerState): void {
    this.#obstacle = undefined;
    if (obstacle) this.#giveUp(obstacle);
  }

  dispose(): void {
    for (const end of this.#plans.keys()) this.#drop(end);
    this.#last = undefined;
  }

  readonly #rerun = (end: Mark, supplies: readonly Supply[]): Elements[] | undefined => {
    if (recording() || tf.engine().isTapeOn() || !this.#plans.has(end)) return undefined;
    if (asyncExecutors.has(tf.getBackend()) || executors.get(tf.getBackend()) !== this.#executor) return undefined;
    const call = new Recording(this.#root);
    try {
      call.record(() => call.supply(supplies));
      return this.#planOf(end).run(call.feeds, []) as Elements[];
    } catch (error) {
      finishAfterFailure(call);
      throw error;
    }
  };

  #planOf(end: Mark): Plan {
    const known = this.#plans.get(end);
    const plan = (this.#last = known ?? new Plan(end, this.#executor!));
    this.#plans.delete(end);
    this.#plans.set(end, plan);
    this.#ranGraph = true;
    if (known && this.#evictionsInARow < NEW_GRAPHS_BEFORE_WARNING) this.#evictionsInARow = 0;
    if (this.#plans.size <= this.#options.maxGraphs) return plan;
    this.#drop(this.#plans.keys().next().value!);
    if (++this.#evictionsInARow === NEW_GRAPHS_BEFORE_WARNING) {
      this.#options.warn(
        `${this.#name} needs a new graph on every call, which is slow: its shapes, or the places of its slices, keep changing. ` +
          'Pad batches to a few sizes, pick changing places with tf.gather, or raise maxGraphs.',
      );
    }
    return plan;
  }

  #drop(end: Mark): void {
    this.#plans.get(end)!.dispose();
    this.#plans.delete(end);
    end.cut();
  }

  get #name(): string {
    return this.#step.name ? `The step ${this.#step.name}` : 'The step';
  }

  #giveUp(obstacle: string): void {
    this.#fallBack(obstacle);
    this.#obstacle = obstacle;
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
