/** What an engine iterates over. Its `length`, if it has one, is the default epoch length. */
export type EngineData<Batch = unknown> = Iterable<Batch> | AsyncIterable<Batch>;

/** What an engine and its handlers share. The fields given as the engine's `state` option are added to it. */
export class State<Batch = unknown, Output = unknown> {
  /** The current iteration, from 1, over all epochs. */
  iteration = 0;
  /** The current epoch, from 1. */
  epoch = 0;
  /** The current iteration within the epoch, from 1. At EPOCH_STARTED it is 0, unless the epoch is being resumed. */
  epochIteration = 0;
  /** Iterations in an epoch; null until it is known. */
  epochLength: number | null = null;
  /** Epochs in the run; null before the first run. Set it to null to make the next run start over. */
  maxEpochs: number | null = null;
  /** The current batch. */
  batch: Batch | undefined = undefined;
  /** What the step returned for the current batch. */
  output: Output | undefined = undefined;
  /** Values that handlers publish by name. Saved in the state dict. */
  metrics: Record<string, unknown> = {};
  /** The data being iterated. Change it with `engine.setData`. */
  dataloader: EngineData<Batch> | null = null;
  /** A seed for steps and handlers to derive randomness from. The engine only saves it. */
  seed: number | null = null;
  /** Seconds that the last epoch and the run took, without the time spent interrupted. */
  times: { EPOCH_COMPLETED: number | null; COMPLETED: number | null } = { EPOCH_COMPLETED: null, COMPLETED: null };

  /** One line for each field, with objects shown by their class alone. */
  toString(): string {
    const lines = Object.entries(this).map(([key, value]) => {
      const shown = Object(value) === value ? `<${value.constructor?.name ?? 'Object'}>` : String(value);
      return `\t${key}: ${shown}\n`;
    });
    return `State:\n${lines.join('')}`;
  }
}
