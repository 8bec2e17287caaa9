import type { NdArray } from '@x/collections';
import { expectTypeOf, test } from 'vitest';
import { download } from '../src/download/index.ts';
import { imageFolder, imageTransform } from '../src/images/index.ts';
import {
  DataLoader,
  DataModule,
  inMemory,
  mixup,
  padCollate,
  portable,
  randomSplit,
  type Stage,
} from '../src/index.ts';

class Rows extends DataModule.withOptions({
  batchSize: { type: 'int', default: 32 },
  shuffle: { type: 'boolean', default: true },
  order: { type: 'string', choices: ['up', 'down'], default: 'up' },
  limit: { type: 'number' },
}) {
  override async setup(_stage?: Stage) {}
  override trainDataloader() {
    return new DataLoader([{ x: [1], y: 0 }], { batchSize: this.options.batchSize });
  }
  override valDataloader() {
    return [this.trainDataloader(), this.trainDataloader()];
  }
}

type BatchOf<Loader> = Loader extends AsyncIterable<infer Batch> ? Batch : never;
const batchOf = <Loader>(_loader: Loader) => ({}) as BatchOf<Loader>;

test('a schema types the options', () => {
  const dm = Rows.fromArgs([], { batchSize: 2 });
  expectTypeOf(dm).toEqualTypeOf<Rows>();
  expectTypeOf(dm.options.batchSize).toEqualTypeOf<number>();
  expectTypeOf(dm.options.shuffle).toEqualTypeOf<boolean>();
  expectTypeOf(dm.options.order).toEqualTypeOf<'up' | 'down'>();
  expectTypeOf(dm.options.limit).toEqualTypeOf<number | undefined>();
  // @ts-expect-error No such option.
  void dm.options.batchsize;
  // @ts-expect-error Options are read-only.
  dm.options.batchSize = 1;
  // @ts-expect-error Not a number.
  Rows.fromArgs([], { batchSize: '2' });
  // @ts-expect-error Not a choice.
  new Rows({ order: 'sideways' });
  // @ts-expect-error Not a stage.
  void dm.setup('train');
  // @ts-expect-error The default has another type.
  DataModule.withOptions({ size: { type: 'int', default: 'big' } });
});

test('a subclass adds options, and required ones must be given', () => {
  class More extends Rows.withOptions({ file: { type: 'string', required: true } }) {}
  const { options } = new More({ file: 'f', shuffle: false });
  expectTypeOf([options.file, options.batchSize] as const).toEqualTypeOf<readonly [string, number]>();
  // @ts-expect-error file is required.
  new More();
});

test('the batch follows from the dataset, the transform and the collate function', () => {
  type Floats = NdArray<Float32Array>;
  expectTypeOf(batchOf(new Rows().trainDataloader())).toEqualTypeOf<{ x: Floats; y: Floats }>();
  const labels: Int32Array = new Int32Array(2);
  const { train } = randomSplit(inMemory({ y: labels }), { train: 0.5, val: 0.5 });
  expectTypeOf(batchOf(new DataLoader(train))).toEqualTypeOf<{ y: NdArray<Int32Array> }>();
  const named = new DataLoader([1], { transform: async (n) => ({ n, name: n.toFixed() }) });
  expectTypeOf(batchOf(named)).toEqualTypeOf<{ n: Floats; name: string[] }>();
  expectTypeOf(batchOf(new DataLoader([{ t: [1] }], { collate: padCollate() }))).toEqualTypeOf<{ t: Floats }>();
  expectTypeOf(batchOf(new DataLoader(['a'], { collate: (words) => words.join() }))).toEqualTypeOf<string>();
  const scale = portable('file:///scale.js', 'scale', (factor: number) => (n: number) => ({ n: n * factor }));
  expectTypeOf(batchOf(new DataLoader([1], { transform: scale(2) }))).toEqualTypeOf<{ n: Floats }>();
  // @ts-expect-error The transform takes numbers.
  new DataLoader(['a'], { transform: scale(2) });
});

test('only indexed data has a length', () => {
  expectTypeOf(new DataLoader([1]).length).toEqualTypeOf<number>();
  const stream = new DataLoader(async () => new Set(['a']));
  expectTypeOf(stream.length).toEqualTypeOf<undefined>();
  expectTypeOf(batchOf(stream)).toEqualTypeOf<string[]>();
});

test('pictures are bytes until they are transformed', async () => {
  const pictures = await imageFolder('pictures', { size: [8, 8] });
  expectTypeOf(batchOf(new DataLoader(pictures)).x).toEqualTypeOf<NdArray<Uint8Array>>();
  const batch = batchOf(new DataLoader(pictures, { transform: imageTransform() }));
  expectTypeOf(batch).toEqualTypeOf<{ x: NdArray<Float32Array>; y: NdArray<Float32Array> }>();
  // @ts-expect-error A checksum names its algorithm.
  void download('', 'file', { checksum: 'abc' });
});

test('nested fields and batch transforms keep their types', () => {
  const [floats, labels] = [new Float32Array(), new BigInt64Array()];
  const [named] = new DataLoader(inMemory({ x: { a: floats }, y: [labels, floats] }));
  expectTypeOf(named!.x.a).toExtend<NdArray<Float32Array>>();
  expectTypeOf(named!.y[0]).toExtend<NdArray<BigInt64Array>>();
  const [mixed] = new DataLoader(inMemory({ x: floats, y: labels }), { batchTransform: mixup({ numClasses: 2 }) });
  expectTypeOf(mixed!.y).toEqualTypeOf<NdArray<Float32Array>>();
});
