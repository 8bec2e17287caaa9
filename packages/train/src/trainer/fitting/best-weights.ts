import type { Engine } from '@x/events';
import { EarlyStopping, type Stateful } from '@x/handlers';
import { weightState, type WeightState } from '@x/tfjs-backend';
import type { Results } from '../common/results.ts';
import { scoreEventOf } from '../common/trainer-events.ts';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

/** Early stopping, with the metrics of the weights that `restoreBest` brings back. Its state is those metrics. */
export class BestWeights implements Stateful<Results | null> {
  readonly earlyStopping: EarlyStopping | undefined;
  readonly #options: AnyTrainerOptions['earlyStopping'];
  #metrics: Results | null = null;

  /** A run that `isAborted` may go on, so it keeps its last weights. */
  constructor(engine: Engine, { earlyStopping, model, ema }: AnyTrainerOptions, isAborted: () => boolean) {
    this.#options = earlyStopping;
    if (!earlyStopping) return;
    // The best weights are those that were evaluated.
    const weights = earlyStopping.restoreBest ? (ema ?? weightState(model)) : undefined;
    const restoreBest: WeightState | undefined = weights && {
      stateDict: () => {
        this.#metrics = { ...engine.state.metrics };
        return weights.stateDict();
      },
      checkStateDict: (best) => weights.checkStateDict(best),
      loadStateDict: (best) => (isAborted() ? undefined : weights.loadStateDict(best)),
    };
    const scoreEvent = scoreEventOf(earlyStopping.monitor);
    this.earlyStopping = new EarlyStopping({ ...earlyStopping, restoreBest, scoreEvent });
  }

  /** Undefined unless weights are restored. A checkpoint without the metrics still knows the score. */
  get metrics(): Results | undefined {
    const best = this.earlyStopping?.best;
    return best && this.#options?.restoreBest ? (this.#metrics ?? { [this.#options.monitor]: best.score }) : undefined;
  }

  stateDict(): Results | null {
    return this.#metrics;
  }

  loadStateDict(metrics: Results | null): void {
    this.#metrics = metrics;
  }
}
