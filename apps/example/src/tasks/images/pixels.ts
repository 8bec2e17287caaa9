import type { LayersModel } from '@x/train';
import type { Tf } from '../../task.ts';
import { SCALING } from './data.ts';

/** How pretrained models want their pixels: each channel's byte, less `mean` and divided by `std`. */
export const PIXELS = {
  bytes: { mean: [0, 0, 0], std: [1, 1, 1] },
  unit: { mean: [0, 0, 0], std: [255, 255, 255] },
  signed: { mean: [127.5, 127.5, 127.5], std: [127.5, 127.5, 127.5] },
  imagenet: { mean: [123.675, 116.28, 103.53], std: [58.395, 57.12, 57.375] },
  /** Blue comes first. */
  caffe: { mean: [103.939, 116.779, 123.68], std: [1, 1, 1] },
};

export type Pixels = keyof typeof PIXELS;

/** Frozen layers that turn the loader's pictures into those that a base takes. A size of null is any. */
export function pictureAdapter(
  tf: Tf,
  dims: readonly number[],
  wanted: (number | null)[],
  pixels: Pixels,
): LayersModel {
  const [from, to] = [dims[2]!, wanted[2] ?? 3];
  if (to !== 1 && to !== 3) throw new Error(`The base takes pictures of ${to} channels, and not of 1 or 3.`);
  const { mean, std } = PIXELS[pixels];
  const share = (input: number, output: number): number =>
    from === to ? Number(input === (pixels === 'caffe' ? to - 1 - output : output)) : 1 / from;
  const kernel = tf.buffer([1, 1, from, to]);
  for (let input = 0; input < from; input++) {
    for (let output = 0; output < to; output++)
      kernel.set((share(input, output) * 255 * SCALING.std) / std[output]!, 0, 0, input, output);
  }
  const bias = mean.slice(0, to).map((value, output) => (255 * SCALING.mean - value) / std[output]!);
  const weights = [kernel.toTensor(), tf.tensor1d(bias)];
  const layers: LayersModel['layers'] = [
    tf.layers.conv2d({ name: 'colours', inputShape: [...dims], filters: to, kernelSize: 1, weights, trainable: false }),
  ];

  const [height, width] = [wanted[0] ?? dims[0]!, wanted[1] ?? dims[1]!];
  if (height !== dims[0] || width !== dims[1]) layers.push(tf.layers.resizing({ height, width }));
  return tf.sequential({ name: 'picture_adapter', layers });
}
