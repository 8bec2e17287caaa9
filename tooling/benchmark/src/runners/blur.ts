import { portable, type NdArray } from '@x/train';

/** A transform that costs far more than moving its sample between threads. */
export const blur = portable(import.meta.url, 'blur', (rounds: number) => ({ x, y }: { x: NdArray; y: NdArray }) => {
  const data = Float32Array.from(x.data);
  for (let round = 0; round < rounds; round++) {
    for (let at = 1; at < data.length - 1; at++) data[at] = (data[at - 1]! + data[at]! + data[at + 1]!) / 3;
  }
  return { x: { data, shape: x.shape }, y };
});
