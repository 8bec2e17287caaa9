import { DataModule, type Batches } from '@x/datamodule';
import type { AnyEngine, EngineStep } from '@x/events';
import type { Stateful } from '@x/handlers';
import { getRuntime } from '@x/tfjs-backend';

/** What `fit` trains on: a DataModule, or a loader or other iterable of batches. */
export type FitData<Batch> = DataModule | Batches<Batch>;

/** What `validate` and `test` read: a DataModule, one iterable of batches, or several. */
export type EvaluationData<Batch> = FitData<Batch> | readonly Batches<Batch>[];

export const moduleOf = (data: unknown): DataModule | undefined => (data instanceof DataModule ? data : undefined);

export const isStateful = (value: unknown): value is Stateful =>
  typeof (value as Stateful | undefined)?.stateDict === 'function' &&
  typeof (value as Stateful).loadStateDict === 'function';

/** Runs a DataModule's hooks for a stage. Those that have run already do nothing. */
export async function setUp(data: unknown, stage: 'fit' | 'test', trainer: object): Promise<void> {
  if (!(data instanceof DataModule)) return;
  data.trainer = trainer;
  await data.prepareData();
  await data.setup(stage);
}

/** The loaders of a stage: none, one or several. */
export function loadersOf(data: EvaluationData<unknown> | undefined, stage: 'val' | 'test'): readonly Batches[] {
  const given = data instanceof DataModule ? data[`${stage}Dataloader`]() : data;
  if (given == null) return [];
  const loaders = (Array.isArray(given) && given.every(isLoader) ? given : [given]) as Batches[];
  if (loaders.some((loader) => (loader as { length?: number }).length === 0)) {
    throw new RangeError(`The ${stage} data has no batch. Give it samples, or leave it out.`);
  }
  return loaders;
}

/** An array is a loader if it holds batches, and a batch `[x, y]` if it holds arrays of numbers. */
function isLoader(value: unknown): boolean {
  if (!Array.isArray(value)) {
    return !ArrayBuffer.isView(value) && (Symbol.iterator in Object(value) || Symbol.asyncIterator in Object(value));
  }
  return !value.some((item) => ArrayBuffer.isView(item) || 'shape' in Object(item));
}

/** A step that first passes its batch through the `transferBatchToDevice` of the DataModule in use, if any. */
export function withTransfer<Batch, Output>(
  step: EngineStep<Batch, Output>,
  currentModule: () => DataModule | undefined,
): EngineStep<Batch, Output> {
  const { device } = getRuntime();
  return (engine, batch) => {
    const module = currentModule();
    if (!module) return step(engine, batch);
    const run = (moved: unknown): Output | PromiseLike<Output> => step(engine, (engine.state.batch = moved as Batch));
    const moved = module.transferBatchToDevice(batch, device);
    return moved instanceof Promise ? moved.then(run) : run(moved);
  };
}

interface FitLoadersState {
  module: object | null;
  /** The training loader's position, then each validation loader's. */
  loaders: unknown[];
}

/** The data of `fit`, and its place in a checkpoint. */
export class FitLoaders implements Stateful<FitLoadersState> {
  train: Batches = [];
  val: readonly Batches[] = [];
  #data: FitData<unknown> | undefined;
  #givenVal: EvaluationData<unknown> | undefined;

  get module(): DataModule | undefined {
    return moduleOf(this.#data);
  }

  /** The same data keeps its position, so that a second `fit` goes on with new shuffles. */
  use(data: FitData<unknown>, val: EvaluationData<unknown> | undefined): void {
    const position = data === this.#data && isStateful(this.train) ? this.train.stateDict() : undefined;
    [this.#data, this.#givenVal] = [data, val];
    this.#open();
    if (position && isStateful(this.train)) this.train.loadStateDict(position);
  }

  stateDict(): FitLoadersState {
    const loaders = this.#loaders.map((loader) => (isStateful(loader) ? loader.stateDict() : null));
    return { module: this.module?.stateDict() ?? null, loaders };
  }

  checkStateDict({ module, loaders }: FitLoadersState): void {
    if (!loaders[0] === isStateful(this.train)) {
      throw new Error('The saved run trained on another kind of data. Give fit the same loader or DataModule.');
    }
    if (module && isStateful(this.module)) (this.module as Stateful).checkStateDict?.(module);
    for (const [loader, position] of this.#pair(loaders)) loader.checkStateDict?.(position);
  }

  loadStateDict({ module, loaders }: FitLoadersState): void {
    if (module) this.module?.loadStateDict(module);
    // The module's loaders may depend on what it has just taken back, such as fitted scaling.
    this.#open();
    for (const [loader, position] of this.#pair(loaders)) loader.loadStateDict(position);
  }

  /** Data with no state of its own, such as an array, finds a resumed engine's place by skipping batches. */
  catchUpWith(engine: AnyEngine): void {
    const { passBatches, passSpent } = engine.stateDict().position;
    const { train } = this;
    if (isStateful(train) || passSpent || passBatches === 0) return;
    let toSkip = passBatches;
    async function* batches(): AsyncGenerator<unknown> {
      for await (const batch of train) {
        if (toSkip > 0) toSkip--;
        else yield batch;
      }
    }
    this.train = Object.assign({ [Symbol.asyncIterator]: batches }, { length: (train as unknown[]).length });
  }

  get #loaders(): Batches[] {
    return [this.train, ...this.val];
  }

  #open(): void {
    this.train = this.module ? this.module.trainDataloader() : (this.#data as Batches);
    this.val = loadersOf(this.#givenVal ?? this.module, 'val');
  }

  #pair(positions: unknown[]): [Stateful, unknown][] {
    return this.#loaders.flatMap((loader, i) => (isStateful(loader) && positions[i] ? [[loader, positions[i]]] : []));
  }
}
