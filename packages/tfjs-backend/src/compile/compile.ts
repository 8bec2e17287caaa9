import { checkOptionNames } from '@x/options';
import { keepingLogits } from './logits.ts';
import { StepCompiler, type CompileOptions, type CompilerState } from './step-compiler.ts';

export const COMPILE_OPTIONS = ['strict', 'maxGraphs', 'warn'] as const;

/** A step that runs as one graph where it can. */
export interface Compiled<Args extends unknown[], Result> {
  (...args: Args): Result;
  /** Whether the step has been called, and every call ran as a graph. */
  readonly isCompiled: boolean;
  /** Why calls run eagerly, if some do. */
  readonly fallbackReason: string | undefined;
  /** The graph that ran last, as text, after the passes. */
  readonly graphText: string | undefined;
  /**
   * Saves whether the step has fallen back to eager execution. Graphs and eager ops round differently, so a resumed run
   * must fall back too.
   */
  stateDict(): CompilerState;
  loadStateDict(state: CompilerState): void;
  /** Frees the graphs. The step can still be called. */
  dispose(): void;
}

/**
 * Compiles a function of tensors. Each call traces `step` on tensors without values, and then runs the trace's graph.
 * Arguments and results are tensors, nested as you like; all other tensors that the step makes are freed.
 */
export function compile<Args extends unknown[], Result>(
  step: (...args: Args) => Result,
  options: CompileOptions = {},
): Compiled<Args, Result> {
  checkOptionNames('compile', options, COMPILE_OPTIONS);
  const watched = (...args: unknown[]): unknown => keepingLogits(() => step(...(args as Args)));
  // Warnings and errors call the step by its function's name.
  const compiler = new StepCompiler(Object.defineProperty(watched, 'name', { value: step.name }), options);
  const compiled = Object.assign((...args: Args) => compiler.call(args) as Result, {
    stateDict: () => compiler.stateDict(),
    loadStateDict: (state: CompilerState) => compiler.loadStateDict(state),
    dispose: () => compiler.dispose(),
  });
  return Object.defineProperties(compiled, {
    graphText: { get: () => compiler.graphText },
    isCompiled: { get: () => compiler.isCompiled },
    fallbackReason: { get: () => compiler.fallbackReason },
  }) as Compiled<Args, Result>;
}
