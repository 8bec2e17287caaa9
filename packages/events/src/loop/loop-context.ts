import type { HandlerRegistry } from '../handlers/handler-registry.ts';
import type { State } from '../state.ts';
import type { DataFeed } from './data-feed.ts';
import type { EngineScope } from './engine-scope.ts';

/** Where the loop stands, beyond what `State` shows. */
export class Progress {
  /** What last set the position, which decides whether the next run continues from it. */
  origin: 'run' | 'loaded' | 'failed' = 'run';
  /** `state.epoch` has started and not completed. */
  epochOpen = false;
  /** Iterations begun in the open epoch, or in the one that a loaded state resumes. */
  iterationsBegun = 0;
  /** The state was saved between `terminateEpoch()` and its effect. */
  cutOnResume = false;
  /** COMPLETED is still to come. */
  unfinished = false;
}

/** What users have asked of the loop. It looks after each event. */
export class Requests {
  terminate = false;
  terminateEpoch = false;
  interrupt = false;
  signal: AbortSignal | undefined = undefined;

  get any(): boolean {
    return this.terminate || this.terminateEpoch || this.interrupt;
  }

  /** Called only between iterations, so that an aborted run stops where its state resumes exactly. */
  heedSignal(): void {
    if (this.signal?.aborted) this.terminate = true;
  }

  clear(): void {
    this.terminate = this.terminateEpoch = this.interrupt = false;
  }
}

/** Why an epoch's iterations stopped. `'dry'` means that the data has nothing more, even from a new iterator. */
export type EpochEnd = 'full' | 'cut' | 'terminated' | 'dry';

/** Acts on pending requests: waits out an interrupt, or says why the epoch must stop. */
export type Obey = () => Promise<EpochEnd | undefined>;

/** The parts of an engine that outlive a run. */
export interface LoopContext {
  readonly engine: { readonly logger: { warn(message: string): void } };
  readonly state: State;
  readonly userKeys: readonly string[];
  readonly handlers: HandlerRegistry;
  readonly feed: DataFeed;
  readonly progress: Progress;
  readonly requests: Requests;
  readonly scope: EngineScope | undefined;
  /** Runs the user's step on `state.batch`. */
  readonly step: () => unknown;
}
