import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LayersModel } from '@x/train';
import type { ImageTransformOptions } from '@x/train/images';
import type { Tf } from '../../task.ts';
import { SCALING } from './data.ts';

/** How a pretrained model wants its pixels: each channel's byte, less `mean` and divided by `std`. */
interface Scale {
  mean: number[];
  std: number[];
  hasBlueFirst?: boolean;
}

export const PIXELS = {
  bytes: { mean: [0, 0, 0], std: [1, 1, 1] },
  unit: { mean: [0, 0, 0], std: [255, 255, 255] },
  signed: { mean: [127.5, 127.5, 127.5], std: [127.5, 127.5, 127.5] },
  imagenet: { mean: [123.675, 116.28, 103.53], std: [58.395, 57.12, 57.375] },
  caffe: { mean: [103.939, 116.779, 123.68], std: [1, 1, 1], hasBlueFirst: true },
} satisfies Record<string, Scale>;

export type Pixels = keyof typeof PIXELS;

/** A wrong scale would only lower the accuracy, which nobody could notice, so it is never guessed. */
export function askForPixels(file: string): never {
  throw new Error(
    `${file} does not say how its pixels were scaled in training. Look it up, and add --pixels: imagenet (torchvision, timm, ` +
      "Keras's DenseNet), signed (-1 to 1: MobileNet, Inception), caffe (Keras's ResNet50 and VGG), unit (0 to 1) or bytes (0 to 255).",
  );
}

/** Whether a Keras model begins by scaling bytes down itself. */
export function takesBytes({ layers }: LayersModel): boolean {
  const first = layers.find((layer) => !/^(InputLayer|Resizing|CenterCrop|Random.*)$/.test(layer.getClassName()));
  const scale = first?.getClassName() === 'Rescaling' && first.getConfig().scale;
  return typeof scale === 'number' && [255, 127.5].some((most) => Math.abs(scale * most - 1) < 0.01);
}

export function scaleOf({ mean = 0, std = 1 }: Pick<ImageTransformOptions, 'mean' | 'std'>, factor = 255): Scale {
  const inBytes = (value: number | readonly number[]): number[] =>
    [0, 1, 2].map((channel) => factor * (typeof value === 'number' ? value : (value[channel] ?? value[0]!)));
  return { mean: inBytes(mean), std: inBytes(std) };
}

type Size = number | { height?: number; shortest_edge?: number };

interface Preprocessor {
  size?: Size;
  crop_size?: Size;
  do_center_crop?: boolean;
  do_rescale?: boolean;
  rescale_factor?: number;
  do_normalize?: boolean;
  do_flip_channel_order?: boolean;
  image_mean?: number[];
  image_std?: number[];
}

function preprocessorIn(folder: string): Preprocessor | undefined {
  const file = join(folder, 'preprocessor_config.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/** The side of the pictures that a Hugging Face model was trained on. */
export function sideIn(folder: string): number | undefined {
  const { size, crop_size, do_center_crop = true } = preprocessorIn(folder) ?? {};
  const last = (do_center_crop && crop_size) || size;
  return typeof last === 'object' ? (last.height ?? last.shortest_edge) : last;
}

/** What the `preprocessor_config.json` of an ONNX file says, which lies beside it or a folder above. */
export function scaleBeside(file: string): Scale | undefined {
  const {
    do_rescale = true,
    rescale_factor = 1 / 255,
    do_normalize,
    image_mean: mean,
    image_std: std,
    do_flip_channel_order,
  } = preprocessorIn(dirname(file)) ?? preprocessorIn(join(dirname(file), '..')) ?? {};
  if (do_flip_channel_order || (do_normalize !== false && !(mean && std))) return undefined;
  return scaleOf(do_normalize === false ? {} : { mean, std }, do_rescale ? 1 / rescale_factor : 1);
}

/** Frozen layers that turn the loader's pictures into those that a base takes. A size of null is any. */
export function pictureAdapter(
  tf: Tf,
  dims: readonly number[],
  wanted: (number | null)[],
  { mean, std, hasBlueFirst }: Scale,
): LayersModel {
  const [from, to] = [dims[2]!, wanted[2] ?? 3];
  if (to !== 1 && to !== 3) throw new Error(`The base takes pictures of ${to} channels, and not of 1 or 3.`);
  const share = (input: number, output: number): number =>
    from === to ? Number(input === (hasBlueFirst ? to - 1 - output : output)) : 1 / from;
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
