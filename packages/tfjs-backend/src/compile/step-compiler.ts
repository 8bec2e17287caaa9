import { isDeepStrictEqual } from 'node:util';
import * as tf from '@tensorflow/tfjs';
import { isNative, nativeBackend } from '../native/binding.ts';
import { Program } from './running/program.ts';
import { joinTensors, signatureOf, splitTensors } from './tensor-tree.ts';
import { tracing } from './tracing/active.ts';
import { Obstacles } from './tracing/obstacles.ts';
import { record, type Recording } from './tracing/record.ts';
import type { Trace } from './tracing/trace.ts';

export interface CompileOptions {
  /** Throw where the step would otherwise warn and run eagerly. Default false. */
  strict?: boolean;
  /** Check on every nth call that the step still does what its graph does. 1 misses no change. Default 100. */
  checkEvery?: number;
  /** How many sets of argument shapes get a graph. Further ones run eagerly. Default 8. */
  maxGraphs?: number;
  /** Takes the warning when the step falls back. Default `console.warn`. */
  warn?: (message: string) => void;
}

export interface CompilerState {
  /** The argument shapes that have a graph. */
  signatures: string[];
  /** Why no call runs as a graph. */
  obstacle: string | null;
}

interface Variant {
  trace: Trace;
  program: Program;
  resultFrame: unknown;
  /** Traced on a call that also did one-off set-up, so the next trace may differ. */
  provisional: boolean;
  calls: number;
  uncheckedCalls: number;
  mustCheck: boolean;
}

/** Most steps that change do so from the start. */
const FIRST_CHECKED_CALLS = 5;
/** Graphs kept for one set of shapes under different assumptions, such as which layers are frozen. */
const MAX_VARIANTS = 4;

/** Decides for each call of a step whether to run a graph, to trace, or to run eagerly. */
export class StepCompiler {
  fallbackReason: string | undefined;
  readonly #step: (...args: unknown[]) => unknown;
  readonly #options: Required<CompileOptions>;
  #variants = new Map<string, Variant[]>();
  #obstacle: string | undefined;
  #ranGraph = false;

  constructor(step: (...args: unknown[]) => unknown, options: CompileOptions) {
    const { strict = false, checkEvery = 100, maxGraphs = 8, warn = (message) => console.warn(message) } = options;
    for (const [name, value] of Object.entries({ checkEvery, maxGraphs })) {
      if (!Number.isInteger(value) || value < 1)
        throw new RangeError(`${name} must be a positive integer, not ${value}.`);
    }
    this.#step = step;
    this.#options = { strict, checkEvery, maxGraphs, warn };
  }

  get isCompiled(): boolean {
    return this.#ranGraph && this.fallbackReason === undefined;
  }

  call(args: unknown[]): unknown {
    if (!isNative()) {
      this.fallbackReason = 'only native TensorFlow runs graphs';
      if (this.#options.strict) this.#fallBack(`${this.fallbackReason}. Run x-train-setup`);
    }
    // Inside another compiled step or a gradient, the ops belong to the outer one.
    if (!isNative() || this.#obstacle || tracing.recorder || tf.engine().isTapeOn())
      return runEagerly(this.#step, args);

    const { tensors, frame } = splitTensors(args);
    const signature = signatureOf(frame, tensors);
    if (!this.#variants.has(signature)) {
      if (this.#variants.size >= this.#options.maxGraphs) {
        this.#fallBack(
          `its arguments keep changing: after ${this.#variants.size} graphs, further ones such as ${signature.slice(0, 200)} get none. ` +
            'Pad batches to a few sizes, pass changing numbers as tensors, or raise maxGraphs',
        );
        return runEagerly(this.#step, args);
      }
      this.#variants.set(signature, []);
    }
    const variants = this.#variants.get(signature)!;
    const variant = variants.find(({ trace }) => trace.assumptions.every((holds) => holds()));
    if (!variant || this.#isCheckDue(variant)) return this.#traceAndRun(frame, tensors, variants, variant);
    variant.uncheckedCalls++;
    return joinTensors(variant.resultFrame, variant.program.run(tensors));
  }

  recheck(): void {
    for (const variants of this.#variants.values()) for (const variant of variants) variant.mustCheck = true;
  }

  stateDict(): CompilerState {
    return { signatures: [...this.#variants.keys()], obstacle: this.#obstacle ?? null };
  }

  loadStateDict({ signatures, obstacle }: CompilerState): void {
    const previous = this.#variants;
    this.#variants = new Map(signatures.map((signature) => [signature, previous.get(signature) ?? []]));
    for (const [signature, variants] of previous) if (!this.#variants.has(signature)) disposeAll(variants);
    this.#obstacle = undefined;
    if (obstacle) this.#giveUp(obstacle);
  }

  dispose(): void {
    this.#variants.forEach(disposeAll);
  }

  #isCheckDue(variant: Variant): boolean {
    return (
      ++variant.calls <= FIRST_CHECKED_CALLS ||
      variant.mustCheck ||
      variant.uncheckedCalls + 1 >= this.#options.checkEvery ||
      variant.trace.captured.some((dataId) => !nativeBackend().tensorMap.has(dataId))
    );
  }

  /** The step's JavaScript runs once, and the graph does the work, so that a call's bits never depend on checks. */
  #traceAndRun(frame: unknown, tensors: tf.Tensor[], variants: Variant[], known: Variant | undefined): unknown {
    let resultFrame: unknown;
    const flatStep = (args: tf.Tensor[]): tf.Tensor[] => {
      const result = splitTensors(refusePromise(this.#step(...(joinTensors(frame, args) as unknown[]))));
      resultFrame = result.frame;
      return result.tensors;
    };
    const recording = record(flatStep, tensors, known?.trace);
    const { trace } = recording;
    const runEagerlyFromNowOn = (obstacle: string): unknown =>
      joinTensors(resultFrame, this.#acceptAndGiveUp(recording, obstacle));

    if (recording.obstacle) return runEagerlyFromNowOn(recording.obstacle);
    let difference = recording.difference;
    if (known && !isDeepStrictEqual(resultFrame, known.resultFrame))
      difference ??= 'a JavaScript value that it returns changed';
    if (known && difference && !known.provisional) {
      const stale = known.uncheckedCalls
        ? `. Up to ${known.uncheckedCalls} calls since the last check ran as before`
        : '';
      return runEagerlyFromNowOn(Obstacles.changed(difference) + stale);
    }
    if (known && !difference) {
      recording.discard();
      Object.assign(known, { provisional: false, mustCheck: false, uncheckedCalls: 0 });
      known.trace.captured = trace.captured;
      return joinTensors(resultFrame, known.program.run(tensors, trace));
    }

    const program = new Program(trace);
    let results: tf.Tensor[];
    try {
      results = program.run(tensors, trace);
    } catch (error) {
      return runEagerlyFromNowOn(`TensorFlow refused its graph (${(error as Error).message.trim()})`);
    }
    recording.discard();
    const provisional = recording.didSetUp && !known;
    variants.unshift({ trace, program, resultFrame, provisional, calls: 1, uncheckedCalls: 0, mustCheck: false });
    disposeAll(known ? variants.splice(variants.indexOf(known), 1) : variants.splice(MAX_VARIANTS));
    this.#ranGraph = true;
    return joinTensors(resultFrame, results);
  }

  #acceptAndGiveUp(recording: Recording, obstacle: string): tf.Tensor[] {
    if (this.#options.strict) recording.discard();
    this.#giveUp(obstacle);
    return recording.accept();
  }

  #giveUp(obstacle: string): void {
    this.#fallBack(obstacle);
    this.#obstacle = obstacle;
    this.dispose();
  }

  #fallBack(reason: string): void {
    const name = this.#step.name ? `The step ${this.#step.name}` : 'The step';
    if (this.#options.strict) throw new Error(`${name} cannot be compiled: ${reason}.`);
    if (this.fallbackReason === undefined) this.#options.warn(`${name} runs eagerly, which is slower: ${reason}.`);
    this.fallbackReason ??= reason;
  }
}

/** Runs a step op by op, and frees all tensors that it makes and does not return. */
export function runEagerly(step: (...args: unknown[]) => unknown, args: unknown[]): unknown {
  let frame: unknown;
  const tensors = tf.tidy(() => {
    const result = splitTensors(refusePromise(step(...args)));
    frame = result.frame;
    return result.tensors.map((tensor) => tensor.clone());
  });
  return joinTensors(frame, tensors);
}

function refusePromise(result: unknown): unknown {
  if (result instanceof Promise) throw new TypeError('A compiled step cannot be async. Await before or after it.');
  return result;
}

function disposeAll(variants: Variant[]): void {
  for (const { program } of variants.splice(0)) program.dispose();
}
