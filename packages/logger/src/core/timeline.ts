const MAX_POINTS = 512;

export interface TimelineState {
  steps: number[];
  seconds: number[];
  /** One new step in this many is kept. */
  stride: number;
  /** How many new steps there have been. */
  count: number;
}

/** How long the run had taken at some of its steps: the first, the latest, and evenly spaced ones between. */
export class Timeline {
  readonly #state: TimelineState;

  constructor(state: TimelineState = { steps: [], seconds: [], stride: 1, count: 0 }) {
    this.#state = structuredClone(state);
  }

  get lastStep(): number | undefined {
    return this.#state.steps.at(-1);
  }

  get lastSeconds(): number {
    return this.#state.seconds.at(-1) ?? 0;
  }

  add(step: number, seconds: number): void {
    const state = this.#state;
    if (step <= (this.lastStep ?? -1)) return;
    const keepsLatest = (state.count++ - 1) % state.stride === 0 || state.steps.length === 0;
    const place = state.steps.length - (keepsLatest ? 0 : 1);
    // A clock may be set back.
    state.seconds[place] = Math.max(seconds, this.lastSeconds);
    state.steps[place] = step;
    if (place < MAX_POINTS) return;
    state.steps = state.steps.filter((_, i) => i % 2 === 0);
    state.seconds = state.seconds.filter((_, i) => i % 2 === 0);
    state.stride *= 2;
  }

  stateDict(): TimelineState {
    return structuredClone(this.#state);
  }
}
