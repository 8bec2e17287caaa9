import { isNdArray, type NdArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { allocate, sizeOf } from '../datasets/allocate.ts';
import type { SampleContext } from '../datasets/transform.ts';
import { withRecipe } from '../datasets/portable.ts';
import { cutWindow, type Picture } from './cut-window.ts';
import { checkChoice, heightAndWidth, type ImageSize } from './image-options.ts';

/** What `imageTransform` does, in this order. */
export interface ImageTransformOptions {
  /** Black pixels to add on each side before a crop. */
  padding?: number;
  /** Cuts out this size at a random place. */
  randomCrop?: ImageSize;
  /** Cuts out this size from the middle, as evaluation does where training has `randomCrop`. */
  centerCrop?: ImageSize;
  /** Mirrors half of the pictures, left to right. */
  randomFlip?: boolean;
  /** Subtracted from the values, once bytes are scaled to [0, 1]: one number, or one for each channel. */
  mean?: number | readonly number[];
  /** Then divides the values: one number, or one for each channel. */
  std?: number | readonly number[];
}

/** Gives a sample with a new `x`, in float32 and of the shape `[height, width, channels]`. */
export type ImageTransform = <Sample extends { x: NdArray }>(
  sample: Sample,
  context: SampleContext,
) => Omit<Sample, 'x'> & { x: NdArray<Float32Array> };

const FLOATS = new Float32Array(0);

function pictureOf(x: unknown): Picture {
  if (!isNdArray(x) || ![2, 3].includes(x.shape.length) || sizeOf(x.shape) !== x.data.length) {
    const given = isNdArray(x) ? `${x.data.length} values of the shape ${show(x.shape)}` : show(x);
    throw new TypeError(`imageTransform needs an x of [height, width] or [height, width, channels], not ${given}.`);
  }
  return { data: x.data, height: x.shape[0]!, width: x.shape[1]!, channels: x.shape[2] ?? 1 };
}

function checkOptions(options: ImageTransformOptions): void {
  checkOptionNames('imageTransform', options, ['padding', 'randomCrop', 'centerCrop', 'randomFlip', 'mean', 'std']);
  const { padding = 0, randomCrop, centerCrop, randomFlip, mean = 0, std = 1 } = options;
  checkInteger('padding', padding, 0);
  checkChoice('randomFlip', randomFlip, [true, false]);
  const crops = [randomCrop, centerCrop].filter((crop) => crop !== undefined).length;
  if (crops === 2) throw new TypeError('Leave out either randomCrop or centerCrop.');
  if (crops === 0 && padding > 0) throw new TypeError('padding is for a crop. Pass randomCrop too.');
  if (![mean].flat().every(Number.isFinite)) throw new RangeError(`mean must be finite, not ${show(mean)}.`);
  if (![std].flat().every((value) => Number.isFinite(value) && value > 0)) {
    throw new RangeError(`std must be above 0, not ${show(std)}.`);
  }
}

function ofChannel(name: string, values: number | readonly number[], channel: number, channels: number): number {
  if (typeof values === 'number') return values;
  if (values.length === channels) return values[channel]!;
  throw new RangeError(`${name} has ${values.length} values, but the picture has ${channels} channels.`);
}

/**
 * A transform that crops, flips and scales a sample's `x` in one pass. Bytes become 0 to 1; other types keep their
 * scale. Its draws come from the loader's seed. Worker threads can run it.
 */
export function imageTransform(options: ImageTransformOptions = {}): ImageTransform {
  checkOptions(options);
  const { padding = 0, randomCrop, centerCrop, randomFlip = false, mean = 0, std = 1 } = options;
  const size = randomCrop ?? centerCrop;
  const crop = size === undefined ? undefined : heightAndWidth(size === randomCrop ? 'randomCrop' : 'centerCrop', size);

  const transform: ImageTransform = (sample, { random }) => {
    const picture = pictureOf(sample?.x);
    const { channels } = picture;
    const [height, width] = crop ?? [picture.height, picture.width];
    const place = (slack: number): number => {
      if (slack >= 0) return (randomCrop ? random.int(slack + 1) : slack >> 1) - padding;
      const own = `${picture.height} x ${picture.width}`;
      throw new RangeError(`A crop of ${height} x ${width} does not fit in ${own} pixels. Resize, or add padding.`);
    };
    const top = place(picture.height + 2 * padding - height);
    const left = place(picture.width + 2 * padding - width);
    const window = { top, left, height, width, mirrored: randomFlip && random.int(2) === 1 };
    const white = picture.data instanceof Uint8Array || picture.data instanceof Uint8ClampedArray ? 255 : 1;
    const data = allocate(FLOATS, height * width * channels);
    for (let channel = 0; channel < channels; channel++) {
      const spread = ofChannel('std', std, channel, channels);
      const scaling = { gain: 1 / (white * spread), offset: -ofChannel('mean', mean, channel, channels) / spread };
      cutWindow(picture, window, channel, scaling, data);
    }
    return { ...sample, x: { data, shape: [height, width, channels] } };
  };
  return withRecipe(transform, '@x/datamodule/images', 'imageTransform', [options]);
}
