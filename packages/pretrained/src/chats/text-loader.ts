import { bucketSampler, DataLoader, padCollate } from '@x/datamodule';
import { checkOptionsObject } from '@x/options';

const LEAST_STEP = 8;

/** The options of `textLoader`. */
export interface TextLoaderOptions {
  /** Over all ranks. */
  batchSize: number;
  /** The tokenizer's `padId`. Default 0, which suits all models but RoBERTa's kin. */
  padId?: number;
  /** True, the default, mixes the batches anew for each epoch. False gives them from the shortest to the longest. */
  shuffle?: boolean;
  seed?: number;
}

/**
 * Batches tokenized samples of similar length. Each batch is padded by at most a quarter, to one of few lengths, since
 * each length is compiled on its own. No batch gets longer than the longest sample.
 */
export function textLoader<Sample extends { x: { input_ids: Int32Array } }>(
  samples: readonly Sample[],
  options: TextLoaderOptions,
): DataLoader<readonly Sample[]> {
  checkOptionsObject('textLoader', options, ['batchSize', 'padId', 'shuffle', 'seed']);
  if (!Array.isArray(samples) || !samples.every((sample) => sample?.x?.input_ids))
    throw new TypeError('textLoader takes a list of samples, each with x.input_ids, such as the samples of readChats.');
  const { batchSize, padId = 0, shuffle = true, seed } = options;
  const lengthOf = ({ x }: Sample): number => x.input_ids.length;
  const longestOf = (some: readonly Sample[]): number =>
    some.reduce((most, sample) => Math.max(most, lengthOf(sample)), 1);
  const limit = longestOf(samples);
  const collate: ReturnType<typeof padCollate> = (batch, ...rest) => {
    const longest = longestOf(batch as unknown as Sample[]);
    const step = Math.max(LEAST_STEP, 2 ** Math.floor(Math.log2(longest) - 2));
    const multipleOf = Math.min(Math.ceil(longest / step) * step, limit);
    return padCollate({ multipleOf, values: { input_ids: padId } })(batch, ...rest);
  };
  if (!shuffle)
    return new DataLoader(samples.toSorted((a, b) => lengthOf(a) - lengthOf(b)) as readonly Sample[], {
      batchSize,
      collate,
    });
  return new DataLoader(samples as readonly Sample[], {
    batchSize,
    seed,
    sampler: bucketSampler(samples.map(lengthOf), { batchSize }),
    collate,
  });
}
