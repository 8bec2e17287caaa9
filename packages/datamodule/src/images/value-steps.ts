import type { TypedArray } from '@x/collections';
import { checkOptionsObject } from '@x/options';
import { show } from '@x/options/values';
import { allocate } from '../datasets/allocate.ts';
import { shuffledRange } from '../random/permutation.ts';
import type { Random } from '../random/random.ts';
import { ADJUSTMENTS } from './adjust-colours.ts';
import { hasBytes, type Picture } from './picture.ts';
import { rectangleToErase, uniform } from './random-rectangles.ts';
import { checkedRange, rectangleRanges, type ColorJitter, type ImageTransformOptions } from './transform-options.ts';

/** Changes a picture's values, and leaves its masks alone. */
type ValueStep = (picture: Picture, random: Random) => Picture;
type PerChannel = number | readonly number[];

const FLOATS = new Float32Array(0);

function ofChannel(name: string, values: PerChannel, channel: number, channels: number): number {
  if (typeof values === 'number') return values;
  if (values.length === channels) return values[channel]!;
  throw new RangeError(`${name} has ${values.length} values, but the picture has ${channels} channels.`);
}

function scale(source: TypedArray, target: Float32Array, gains: Float64Array, offsets: Float64Array): void {
  gains.forEach((gain, channel) => {
    const offset = offsets[channel]!;
    for (let at = channel; at < target.length; at += gains.length) target[at] = source[at]! * gain + offset;
  });
}

/** The same for the usual picture, in one pass over its memory. */
function scaleRgb(source: TypedArray, target: Float32Array, gains: Float64Array, offsets: Float64Array): void {
  for (let at = 0; at < target.length; at += 3) {
    target[at] = source[at]! * gains[0]! + offsets[0]!;
    target[at + 1] = source[at + 1]! * gains[1]! + offsets[1]!;
    target[at + 2] = source[at + 2]! * gains[2]! + offsets[2]!;
  }
}

/** A copy in float32, in which bytes are first scaled to the range from 0 to 1. */
function normalize(picture: Picture, mean: PerChannel, std: PerChannel): Picture & { data: Float32Array } {
  const { data: source, channels } = picture;
  const data = allocate(FLOATS, source.length);
  const [gains, offsets] = [new Float64Array(channels), new Float64Array(channels)];
  for (let channel = 0; channel < channels; channel++) {
    const spread = ofChannel('std', std, channel, channels);
    gains[channel] = 1 / ((hasBytes(picture) ? 255 : 1) * spread);
    offsets[channel] = -ofChannel('mean', mean, channel, channels) / spread;
  }
  (channels === 3 && hasBytes(picture) ? scaleRgb : scale)(source, data, gains, offsets);
  return { ...picture, data };
}

function jittering(jitter: ColorJitter): ValueStep {
  const names = Object.keys(ADJUSTMENTS) as (keyof ColorJitter)[];
  checkOptionsObject('colorJitter', jitter, names);
  const changes = names.flatMap((name) => {
    const given = jitter[name];
    if (given === undefined || given === 0) return [];
    const [neutral, least, most] = name === 'hue' ? [0, -0.5, 0.5] : [1, 0, Infinity];
    const range = typeof given === 'number' ? ([Math.max(least, neutral - given), neutral + given] as const) : given;
    return { adjust: ADJUSTMENTS[name], range: checkedRange(`colorJitter.${name}`, range, least, most) };
  });
  return (picture, random) => {
    const { channels } = picture;
    if (channels !== 1 && channels !== 3) throw new RangeError(`colorJitter needs 1 or 3 channels, not ${channels}.`);
    const stray = hasBytes(picture) ? undefined : picture.data.find((value) => value < -0.5 || value > 1.5);
    if (stray !== undefined) {
      throw new RangeError(`colorJitter needs bytes, or values from 0 to 1, but the picture has ${stray}.`);
    }
    const result = normalize(picture, 0, 1);
    for (const turn of shuffledRange(changes.length, random)) {
      changes[turn]!.adjust(result.data, channels, uniform(changes[turn]!.range, random));
    }
    return result;
  };
}

function erasing(given: Exclude<ImageTransformOptions['randomErasing'], boolean | undefined>): ValueStep {
  const ranges = rectangleRanges('randomErasing', given, { scale: [0.02, 0.33], ratio: [0.3, 3.3] }, 'p');
  const { p = 0.5 } = given;
  if (!(p >= 0 && p <= 1)) throw new RangeError(`randomErasing.p must be from 0 to 1, not ${show(p)}.`);
  return (picture, random) => {
    const erased = random.float() < p && rectangleToErase(picture, ranges, random);
    if (!erased) return picture;
    for (let row = erased.top; row < erased.top + erased.height; row++) {
      const start = (row * picture.width + erased.left) * picture.channels;
      // The picture is the copy that normalizing made.
      picture.data.fill(0, start, start + erased.width * picture.channels);
    }
    return picture;
  };
}

/** The steps that change values, in their order. They end in float32. */
export function valueSteps({
  colorJitter,
  mean = 0,
  std = 1,
  randomErasing = false,
}: ImageTransformOptions): ValueStep[] {
  return [
    colorJitter !== undefined && jittering(colorJitter),
    (picture: Picture) => normalize(picture, mean, std),
    randomErasing !== false && erasing(randomErasing === true ? {} : randomErasing),
  ].filter((step) => step !== false);
}
