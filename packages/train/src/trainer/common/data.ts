import { DataModule, type Batches } from '@x/datamodule';
import type { Stateful } from '@x/handlers';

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
  for (const loader of loaders) checkBatches(stage, loader);
  return loaders;
}

/** Sets a stage's data up, and gives its loaders. There must be one. */
export async function openStage(
  data: EvaluationData<unknown>,
  stage: 'val' | 'test',
  trainer: object,
): Promise<readonly Batches[]> {
  await setUp(data, stage === 'val' ? 'fit' : 'test', trainer);
  const loaders = loadersOf(data, stage);
  if (loaders.length > 0) return loaders;
  throw new Error(`There is no ${stage} data. Pass batches, or a DataModule that overrides ${stage}Dataloader().`);
}

export function checkBatches(stage: string, data: unknown): void {
  if (typeof data === 'function') {
    throw new TypeError(`The ${stage} data is a class or a function. Pass what it makes, as in new ${data.name}().`);
  }
  if (!isIterable(data)) {
    throw new TypeError(
      `The ${stage} data must be a DataModule or an iterable of batches. Put a dataset in a DataLoader.`,
    );
  }
  if ((data as { length?: number }).length === 0) throw new RangeError(`The ${stage} data has no batch.`);
}

const isColumn = (value: unknown): boolean => ArrayBuffer.isView(value) || 'shape' in Object(value);

const isIterable = (value: unknown): boolean =>
  !ArrayBuffer.isView(value) && (Symbol.iterator in Object(value) || Symbol.asyncIterator in Object(value));

/** An array is a loader if it holds batches, and a batch `[x, y]` if it holds arrays of numbers, or records of them. */
function isLoader(value: unknown): boolean {
  if (!Array.isArray(value)) return isIterable(value);
  if (value.some(isColumn)) return false;
  const isNamedPart = (item: object): boolean =>
    item?.constructor === Object && !('x' in item || 'xs' in item) && Object.values(item).every(isColumn);
  // Batches have the same fields as each other, and inputs and targets do not.
  return !(value.length > 1 && value.every(isNamedPart) && Object.keys(value[0]).every((name) => !(name in value[1])));
}
