import { applyToCollection } from '@x/collections';
import type { Batches, DataModule } from '@x/datamodule';
import type { AnyEngine } from '@x/events';
import type { Stateful } from '@x/handlers';
import { checkBatches, isStateful, loadersOf, moduleOf, type EvaluationData, type FitData } from '../common/data.ts';

export interface FitLoadersState {
  module: object | null;
  /** The training loader's position, then each validation loader's. */
  loaders: unknown[];
}

/** The data of `fit`, and its place in a checkpoint. */
export class FitLoaders implements Stateful<FitLoadersState> {
  train: Batches = [];
  val: readonly Batches[] = [];
  /** What is left of `train`, if that has to skip batches to find its place. */
  #caughtUp: Batches | undefined;
  #overfit: { count: number; batches: unknown[] } | undefined;
  #data: FitData<unknown> | undefined;
  #givenVal: EvaluationData<unknown> | undefined;

  get module(): DataModule | undefined {
    return moduleOf(this.#data);
  }

  /** The training batches from the run's place on. */
  get remaining(): Batches {
    return this.#caughtUp ?? this.train;
  }

  get length(): number | undefined {
    return (this.train as { length?: number }).length;
  }

  get isOverfitting(): boolean {
    return this.#overfit !== undefined;
  }

  /** Opens the data, and says whether it is that of the last call. */
  async use(data: FitData<unknown>, val: EvaluationData<unknown> | undefined, overfit?: number): Promise<boolean> {
    const isSame = data === this.#data && overfit === this.#overfit?.count;
    [this.#data, this.#givenVal] = [data, val];
    if (!isSame) this.#overfit = undefined;
    this.#open();
    if (overfit && !isSame) {
      this.#overfit = { count: overfit, batches: await firstBatches(this.train, overfit) };
      this.#open();
    }
    return isSame;
  }

  async beforeStateDict(): Promise<void> {
    for (const part of [this.module, ...this.#loaders])
      if (isStateful(part)) await (part as Stateful).beforeStateDict?.();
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
    // With a state, an engine trusts that it has kept its place, and so learns the length of an epoch from it.
    const place: Stateful<number> = { stateDict: () => toSkip, loadStateDict: (saved) => (toSkip = saved) };
    this.#caughtUp = Object.assign({ [Symbol.asyncIterator]: batches }, place, { length: this.length });
  }

  get #loaders(): Batches[] {
    return [this.train, ...this.val];
  }

  #open(): void {
    this.#caughtUp = undefined;
    if (this.#overfit) {
      this.train = this.#overfit.batches;
      this.val = [this.train];
      return;
    }
    this.train = this.module ? this.module.trainDataloader() : (this.#data as Batches);
    checkBatches('training', this.train);
    this.val = loadersOf(this.#givenVal ?? this.module, 'val');
  }

  #pair(positions: unknown[]): [Stateful, unknown][] {
    return this.#loaders.flatMap((loader, i) => (isStateful(loader) && positions[i] ? [[loader, positions[i]]] : []));
  }
}

/** Copies, since a loader may write each batch over the last. The loader stays where it was. */
async function firstBatches(loader: Batches, count: number): Promise<unknown[]> {
  const place = isStateful(loader) ? loader.stateDict() : undefined;
  const copy = (array: ArrayBufferView): unknown => Uint8Array.prototype.slice.call(array);
  const batches = [];
  for await (const batch of loader) {
    if (batches.push(applyToCollection(batch, { is: ArrayBuffer.isView }, copy)) === count) break;
  }
  if (isStateful(loader)) loader.loadStateDict(place);
  return batches;
}
