import { isAsyncFunction } from '../check.ts';
import type { SampleContext } from './transform.ts';
import { withRecipe } from './portable.ts';
import { asIndexedDataset, type Indexed, type IndexedDataset } from './dataset.ts';

/** A view of some of a dataset's samples. */
export interface Subset<Sample> extends IndexedDataset<Sample> {
  /** Where each sample is in the whole dataset. */
  readonly indices: Uint32Array;
}

/** The samples of `source` at `indices`. It is as quick, and as fit for workers, as `source` is. */
export function subset<Sample>(source: Indexed<Sample>, indices: ArrayLike<number>): Subset<Sample> {
  const dataset = asIndexedDataset(source);
  const kept = new Uint32Array(indices);
  const stray = kept.findIndex((index, i) => index !== indices[i] || index >= dataset.length);
  if (stray >= 0) throw new RangeError(`subset: there is no sample ${indices[stray]} in ${dataset.length} samples.`);

  const locate = (index: number): number => {
    const located = kept[index];
    if (located === undefined) throw new RangeError(`There is no sample ${index} in a subset of ${kept.length}.`);
    return located;
  };
  const get = (index: number, context: SampleContext): Sample => dataset.get(locate(index), context);
  const view: Subset<Sample> = {
    length: kept.length,
    indices: kept,
    ...(dataset.classes && { classes: dataset.classes }),
    // A loader tells an asynchronous dataset by its `get` being an async function.
    get: isAsyncFunction(dataset.get) ? ((async (index, context) => get(index, context)) as typeof get) : get,
    getBatch: dataset.getBatch && ((batch, spare) => dataset.getBatch!(batch.map(locate), spare)),
  };
  return withRecipe(view, '@x/datamodule', 'subset', [source, kept]);
}
