import { getWorldSize } from '@x/distributed';
import type { Accumulator, MetricStateDict } from '@x/metrics';

type State = { shares: number; totals: Record<string, number> };

/** For losses that are sums: by name, the mean over the batches of what the ranks' shares of a batch add up to. */
export class BatchSums implements Accumulator<Record<string, number>> {
  #state: State = { shares: 0, totals: {} };

  /** Call it for each of this rank's shares, the empty ones too. */
  update(totals: Record<string, number>): void {
    this.merge({ shares: 1, totals });
  }

  compute(): Record<string, number> {
    const batches = this.#state.shares / getWorldSize();
    return Object.fromEntries(Object.entries(this.#state.totals).map(([name, total]) => [name, total / batches]));
  }

  reset(): void {
    this.#state = { shares: 0, totals: {} };
  }

  stateDict(): MetricStateDict {
    return structuredClone(this.#state);
  }

  loadStateDict(dict: MetricStateDict): void {
    this.#state = structuredClone(dict as State);
  }

  merge(dict: MetricStateDict): void {
    const [own, other] = [this.#state, dict as State];
    own.shares += other.shares;
    for (const [name, total] of Object.entries(other.totals)) own.totals[name] = (own.totals[name] ?? 0) + total;
  }
}
