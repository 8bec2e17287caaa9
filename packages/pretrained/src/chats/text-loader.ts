import { bucketSampler, DataLoader, padCollate } from '@x/datamodule';
import { checkOptionsObject } from '@x/options';
import { paddedLengths } from './padded-lengths.ts';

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
 * Batches tokenized samples of similar length, and pads each batch to one of few lengths, since each is compiled on its
 * own. No batch gets longer than the longest sample.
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
  const lengths = paddedLengths(samples.map(lengthOf));
  const collate: ReturnType<typeof padCollate> = (batch, ...rest) => {
    const multipleOf = lengths.find((length) =>
      batch.every((sample) => lengthOf(sample as unknown as Sample) <= length),
    );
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
