import { Logger, type LoggedMetrics, type LoggerState } from '@x/train';
import type { Curves } from '../messages.ts';

/** Keeps the curves. They are its state, so a checkpoint brings them back after a reload. */
export class CurveLogger extends Logger {
  readonly name = 'digits';
  readonly version = 0;
  curves: Curves = { loss: [], accuracy: [] };
  readonly #epochLength: number;

  constructor(epochLength: number) {
    super();
    this.#epochLength = epochLength;
  }

  override get kind(): string {
    return 'curves';
  }

  logMetrics({ 'train/loss': loss, 'val/accuracy': accuracy }: LoggedMetrics, step = 0): void {
    if (loss !== undefined) this.curves.loss.push([step / this.#epochLength, loss]);
    if (accuracy !== undefined) this.curves.accuracy.push([step / this.#epochLength, accuracy]);
  }

  logHyperparams(): void {}

  override stateDict(): LoggerState {
    return { ...structuredClone(this.curves) };
  }

  override loadStateDict(state: LoggerState): void {
    this.curves = structuredClone(state) as unknown as Curves;
  }
}
