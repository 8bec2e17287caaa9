import type { Batches, DataModule } from '@x/datamodule';
import type { AnyEngine } from '@x/events';
import type { Stateful } from '@x/handlers';
import { checkBatches, isStateful, loadersOf, moduleOf, type EvaluationData, type FitData } from './data.ts';

export interface FitLoadersState {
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

  /** Opens the data, and says whether it is that of the last call. */
  use(data: FitData<unknown>, val: EvaluationData<unknown> | undefined): boolean {
    const isSame = data === this.#data;
    [this.#data, this.#givenVal] = [data, val];
    this.#open();
    return isSame;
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
    checkBatches('training', this.train);
    this.val = loadersOf(this.#givenVal ?? this.module, 'val');
  }

  #pair(positions: unknown[]): [Stateful, unknown][] {
    return this.#loaders.flatMap((loader, i) => (isStateful(loader) && positions[i] ? [[loader, positions[i]]] : []));
  }
}
