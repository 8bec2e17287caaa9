import { DataLoader, inMemory, randomSplit, type Indexed, type NdArray } from '@x/train';
import { readTable } from '@x/train/table';
import { SIDE } from '../messages.ts';

const FULL_INK = 16;

type Loader = DataLoader<Indexed<{ x: NdArray; y: NdArray }>>;

/** The example's 1,797 handwritten digits. A row of the file has the pixels, and then the label. */
export async function loadDigits(): Promise<{ train: Loader; val: Loader }> {
  const table = await readTable(new URL('../../../example/data/digits.csv.gz', import.meta.url), { header: false });
  const columns = table.columns.map(({ name }) => table.numbers(name));
  const y = Int32Array.from(columns.pop()!);
  const pixel = (index: number): number => columns[index % SIDE ** 2]![Math.floor(index / SIDE ** 2)]! / FULL_INK;
  const data = Float32Array.from({ length: y.length * SIDE ** 2 }, (_, index) => pixel(index));
  const all = inMemory({ x: { data, shape: [y.length, SIDE, SIDE, 1] }, y });
  const { train, val } = randomSplit(all, { train: 0.8, val: 0.2 }, { stratify: y });
  return {
    train: new DataLoader(train, { shuffle: true, dropLast: true }),
    val: new DataLoader(val, { batchSize: 120 }),
  };
}
