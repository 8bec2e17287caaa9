import { checkOptionNames } from '@x/options';
import { compile, COMPILE_OPTIONS, type Compiled } from '../compile/compile.ts';
import { runEagerly, type CompileOptions, type CompilerState } from '../compile/step-compiler.ts';
import { getRuntime } from '../runtime/use-runtime.ts';

/** What a step needs of its engine. */
export interface StepEngine {
  readonly state: { iteration: number; epochIteration?: number; epochLength?: number | null };
}

export interface StepOptions {
  /** Whether to run the step as a graph: true, false, or the options of `compile`. Default true. */
  compile?: boolean | CompileOptions;
}

/** The status fields and methods that every step has. */
export interface StepControls {
  /** Whether the step has been called, and every call ran as a graph. */
  readonly isCompiled: boolean;
  /** Why calls run eagerly though `compile` is on, if some do. */
  readonly fallbackReason: string | undefined;
  /** The graph that ran last, as text, after the passes. */
  readonly graphText?: string | undefined;
  /** Frees what the step made for itself. */
  dispose(): void;
}

export type StepGraphsState = Record<string, CompilerState>;

/** The functions that one step is made of, compiled or not, as its options say. */
export class StepGraphs implements StepControls {
  readonly #options: CompileOptions | undefined;
  readonly #compiled = new Map<string, Compiled<never, unknown>>();
  #last: Compiled<never, unknown> | undefined;

  constructor({ compile: options = true }: StepOptions) {
    getRuntime();
    if (!options) return;
    const given = options === true ? {} : options;
    // The options are checked here, so that a wrong one is reported once and before any graph is made.
    checkOptionNames('compile', given, COMPILE_OPTIONS);
    this.#options = Object.fromEntries(COMPILE_OPTIONS.map((name) => [name, given[name]]));
  }

  add<Args extends unknown[], Result>(name: string, body: (...args: Args) => Result): (...args: Args) => Result {
    if (!this.#options) return (...args) => runEagerly(body as (...args: unknown[]) => Result, args) as Result;
    const named = Object.defineProperty((...args: Args) => body(...args), 'name', { value: name });
    const compiled = compile(named, this.#options);
    this.#compiled.set(name, compiled);
    return (...args) => (this.#last = compiled)(...args);
  }

  /** Notes that a function's cached graph was run directly, so that `graphText` shows it. */
  noteRun(name: string): void {
    this.#last = this.#compiled.get(name);
  }

  get isCompiled(): boolean {
    return this.fallbackReason === undefined && [...this.#compiled.values()].some(({ isCompiled }) => isCompiled);
  }

  get fallbackReason(): string | undefined {
    return [...this.#compiled.values()].find(({ fallbackReason }) => fallbackReason)?.fallbackReason;
  }

  stateDict(): StepGraphsState {
    return Object.fromEntries([...this.#compiled].map(([name, compiled]) => [name, compiled.stateDict()]));
  }

  loadStateDict(state: StepGraphsState): void {
    for (const [name, compiled] of this.#compiled) if (state[name]) compiled.loadStateDict(state[name]);
  }

  dispose(): void {
    for (const compiled of this.#compiled.values()) compiled.dispose();
  }

  /** Gives `step` this object's controls, and `members` on top. */
  equip<Step extends object, Members extends object>(step: Step, members: Members): Step & StepControls & Members {
    return Object.defineProperties(Object.assign(step, { dispose: () => this.dispose() }, members), {
      graphText: { get: () => this.#last?.graphText },
      isCompiled: { get: () => this.isCompiled },
      fallbackReason: { get: () => this.fallbackReason },
    }) as Step & StepControls & Members;
  }
}
