import type { Accumulator, MetricStateDict } from './metric.ts';

const typeOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** Saving, checking and resetting for a state that is one flat record. */
export abstract class BaseAccumulator<State extends object, Result> implements Accumulator<Result> {
  protected state: State;
  /** The name, with the options that give the state its meaning. States with another label are refused. */
  protected readonly label: string;
  readonly #empty: State;

  protected constructor(name: string, options: object, empty: State) {
    const settings = Object.entries(options).filter(([, value]) => value !== undefined && value !== false);
    this.label = settings.length > 0 ? `${name}(${settings.map((pair) => pair.join(': ')).join(', ')})` : name;
    this.#empty = structuredClone(empty);
    this.state = structuredClone(empty);
  }

  abstract compute(): Result;

  /** Adds another state to this one, without keeping any reference to it. */
  protected abstract add(other: State): void;

  reset(): void {
    this.state = structuredClone(this.#empty);
  }

  stateDict(): MetricStateDict {
    return { metric: this.label, state: structuredClone(this.state) };
  }

  /** Throws unless `dict` comes from a metric of this kind with these options. It changes nothing. */
  checkStateDict(dict: MetricStateDict): void {
    if (dict?.metric !== this.label) {
      throw new Error(
        `${this.label} cannot take the state of ${String(dict?.metric ?? 'something that is no metric')}. ` +
          'Use the same metric, with the same options.',
      );
    }
    for (const [field, example] of Object.entries(this.#empty)) {
      const found = typeOf((dict.state as MetricStateDict | undefined)?.[field]);
      if (found !== typeOf(example)) {
        throw new TypeError(`The state of ${this.label} is damaged: ${field} is ${found}, not ${typeOf(example)}.`);
      }
    }
  }

  loadStateDict(dict: MetricStateDict): void {
    this.checkStateDict(dict);
    this.state = structuredClone(dict.state as State);
  }

  merge(dict: MetricStateDict): void {
    this.checkStateDict(dict);
    this.add(dict.state as State);
  }
}
