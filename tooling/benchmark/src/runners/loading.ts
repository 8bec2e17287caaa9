import { DataLoader, Engine, inMemory, type InMemoryDataset, type NdArray } from '@x/train';
import { timePasses, type Timing } from '../timing.ts';
import { blur } from './blur.ts';

const [BATCH_SIZE, WIDTH] = [64, 784];

function samples(batches: number): InMemoryDataset<{ x: NdArray; y: NdArray }> {
  const rows = batches * BATCH_SIZE;
  const data = Float32Array.from({ length: rows * WIDTH }, Math.random);
  return inMemory({ x: { data, shape: [rows, WIDTH] }, y: new Int32Array(rows) });
}

function timeReading(loader: AsyncIterable<unknown> & { length?: number }): Promise<Timing> {
  const engine = new Engine(() => {});
  return timePasses(loader.length!, (epoch) => engine.run(loader, { maxEpochs: epoch }));
}

/** Shuffled batches of the mlp's size, from memory. */
export function timeLoading(reuseBuffers: boolean): Promise<Timing> {
  return timeReading(new DataLoader(samples(200), { batchSize: BATCH_SIZE, shuffle: true, reuseBuffers }));
}

export function timeTransform(workers: number): Promise<Timing> {
  return timeReading(new DataLoader(samples(40), { batchSize: BATCH_SIZE, transform: blur(50), workers }));
}
