import { Mean, type Accumulator, type MetricStateDict } from '@x/metrics';

/** Means by name. Names turn up with their values, so ranks need not have seen the same ones. */
export class Means implements Accumulator<Record<string, number>> {
  readonly #means = new Map<string, Mean>();

  update(name: string, value: number, weight: number): void {
    if (weight !== 0) this.#of(name).update(value, weight);
  }

  compute(): Record<string, number> {
    return Object.fromEntries([...this.#means].map(([name, mean]) => [name, mean.compute()]));
  }

  reset(): void {
    this.#means.clear();
  }

  stateDict(): MetricStateDict {
    return Object.fromEntries([...this.#means].map(([name, mean]) => [name, mean.stateDict()]));
  }

  loadStateDict(dict: MetricStateDict): void {
    this.reset();
    this.merge(dict);
  }

  merge(dict: MetricStateDict): void {
    for (const [name, state] of Object.entries(dict)) this.#of(name).merge(state as MetricStateDict);
  }

  #of(name: string): Mean {
    return this.#means.get(name) ?? this.#means.set(name, new Mean()).get(name)!;
  }
}
