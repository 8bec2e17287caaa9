export type { Dataset, Indexed, IndexedDataset, PassContext, SampleOf, StreamingDataset } from './datasets/dataset.ts';
export { inMemory, type InMemoryDataset } from './datasets/in-memory.ts';
export { randomSplit, splitIndices, type SplitOptions, type SplitSizes } from './datasets/split.ts';
export { subset, type Subset } from './datasets/subset.ts';
export { collate, padCollate, type Collated } from './batches/collate.ts';
export type { PaddingOptions } from './batches/padding.ts';
export { cutMix, mixup, type Mix, type MixOptions } from './batches/mix.ts';
export { bucketSampler, type BucketSamplerOptions } from './loader/bucket-sampler.ts';
export { DataLoader, type DataLoaderState } from './loader/data-loader.ts';
export type { DataLoaderOptions } from './loader/loader-options.ts';
export { SampleError } from './batches/sample-error.ts';
export { weightedSampler, type Sampler, type WeightedSamplerOptions } from './loader/sampler.ts';
export type { BatchContext, SampleContext, Transform } from './datasets/transform.ts';
export {
  DataModule,
  type Batches,
  type DataModuleClass,
  type DataModuleInit,
  type Stage,
} from './module/data-module.ts';
export type { OptionInputs, OptionSchema, OptionSpec, OptionValues } from './module/option-schema.ts';
export type { Random } from './random/random.ts';
export { portable } from './datasets/portable.ts';
export type { NumpyArray } from './numpy/parse-npy.ts';
export { readNpy, readNpz } from './numpy/read-numpy.ts';
