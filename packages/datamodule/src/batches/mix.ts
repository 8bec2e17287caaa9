import { isNdArray, type NdArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { allocate, sizeOf } from '../datasets/allocate.ts';
import type { BatchContext } from '../datasets/transform.ts';
import type { Random } from '../random/random.ts';

/** How `mixup` and `cutMix` blend samples. */
export interface MixOptions {
  /** The share of each sample that stays is drawn from Beta(alpha, alpha), once for a batch. The default is 1. */
  alpha?: number;
  /** The number of classes, if `y` holds labels. Without it, `y` is mixed as it is. */
  numClasses?: number;
}

type Values = NdArray<Float32Array>;
type Column = { data: ArrayLike<number | bigint>; shape: readonly number[] };
type Mixable = { x: Column; y: Column } | readonly [x: Column, y: Column, sampleWeight?: Column];

/** A batch transform that mixes each sample with the one before it. `x` and `y` come back as float32. */
export type Mix = <Batch extends Mixable>(
  batch: Batch,
  context: BatchContext,
) => { [Key in keyof Batch]: Key extends 'x' | 'y' | 'sampleWeight' | '0' | '1' | '2' ? Values : Batch[Key] };

/** Gives the mixed inputs, the share of each sample that is still its own, and a way to mix masks alike if there is one. */
type MixInputs = (x: Values, share: number, random: Random) => [Values, number, ((mask: NdArray) => NdArray)?];

/** Mixup: blends pairs of samples, and their targets in the same proportion. */
export function mixup(options: MixOptions = {}): Mix {
  return mixing('mixup', options, (x, share) => [blend(x, () => share), share]);
}

/** CutMix: pastes a rectangle of another picture into each, and into its masks. Other targets are blended by its area. */
export function cutMix(options: MixOptions = {}): Mix {
  return mixing('cutMix', options, ({ data, shape }, share, random) => {
    if (shape.length !== 4) {
      throw new RangeError(`cutMix needs pictures [batch, height, width, channels], but x is ${show(shape)}.`);
    }
    const [rows, height, width] = shape as [number, number, number];
    const span = (size: number): [number, number] => {
      const [centre, half] = [random.int(size), (Math.sqrt(1 - share) * size) / 2];
      return [Math.max(0, Math.round(centre + 0.5 - half)), Math.min(size, Math.round(centre + 0.5 + half))];
    };
    const [[top, bottom], [left, right]] = [span(height), span(width)];
    const paste = <Pixels extends NdArray>(pixels: Pixels): Pixels => {
      const channels = sizeOf(pixels.shape.slice(3));
      const at = (row: number, line: number, column: number): number =>
        ((row * height + line) * width + column) * channels;
      const mixed = allocate(pixels.data, pixels.data.length);
      mixed.set(pixels.data);
      for (let row = 0; row < rows; row++) {
        const other = partnerOf(row, rows);
        for (let line = top; line < bottom; line++) {
          mixed.set(pixels.data.subarray(at(other, line, left), at(other, line, right)), at(row, line, left));
        }
      }
      return { ...pixels, data: mixed };
    };
    return [paste({ data, shape }), 1 - ((bottom - top) * (right - left)) / (height * width), paste];
  });
}

function mixing(owner: string, options: MixOptions, mixInputs: MixInputs): Mix {
  checkOptionNames(owner, options, ['alpha', 'numClasses']);
  const { alpha = 1, numClasses } = options;
  if (!(alpha > 0 && alpha < Infinity)) throw new RangeError(`${owner}: alpha must be above 0, not ${show(alpha)}.`);
  if (numClasses !== undefined) checkInteger('numClasses', numClasses, 2);

  return (batch, { random }) => {
    const keys = Array.isArray(batch) ? ['0', '1', '2'] : ['x', 'y', 'sampleWeight'];
    const [x, y, weights] = keys.map((key) => (batch as unknown as Record<string, unknown>)[key]);
    const isMask = (field: unknown): field is NdArray =>
      isNdArray(field) &&
      field.shape.length > 2 &&
      [1, 2].every((axis) => field.shape[axis] === (x as NdArray).shape[axis]);
    const refusal = `${owner} needs batches { x, y } or [x, y] of one array each, and at most a weight a sample.`;
    if (!isNdArray(x) || !isNdArray(y)) throw new TypeError(refusal);
    const [inputs, share, mixMask] = mixInputs(asFloats(x), beta(alpha, random), random);
    const copy = (Array.isArray(batch) ? [...batch] : { ...batch }) as Record<string, unknown>;
    copy[keys[0]!] = inputs;
    for (const [key, field] of Object.entries(copy)) {
      if (mixMask && key !== keys[0] && isMask(field))
        copy[key] = mixMask(keys.includes(key) ? asFloats(field) : field);
    }
    if (mixMask && isMask(y)) {
      if (weights === undefined || isMask(weights)) return copy as never;
      throw new TypeError(`${owner} joins the pixels of two samples, so with masks it needs a weight for each pixel.`);
    }
    if (mixMask && y.shape.slice(1).filter((side) => side > 1).length > 1) {
      throw new RangeError(`${owner} needs masks as large as x, which is ${show(x.shape)}, but y is ${show(y.shape)}.`);
    }
    if (weights !== undefined && !(isNdArray(weights) && sizeOf(weights.shape.slice(1)) === 1)) {
      throw new TypeError(refusal);
    }
    const targets = numClasses ? oneHot(owner, asFloats(y), numClasses) : mixableTargets(owner, y);
    // A heavier sample has a larger share of the target, so that the weighted loss is the blend of the two.
    const own = weights && asFloats(weights);
    const total = own && blend(own, () => share);
    const shareOf = (row: number): number => (total?.data[row] ? (share * own!.data[row]!) / total.data[row] : share);
    copy[keys[1]!] = blend(targets, shareOf);
    if (total) copy[keys[2]!] = total;
    return copy as never;
  };
}

const partnerOf = (row: number, rows: number): number => (row + rows - 1) % rows;

function asFloats({ data, shape }: NdArray): Values {
  if (data instanceof Float32Array) return { data, shape };
  return { data: typeof data[0] === 'bigint' ? Float32Array.from(data, Number) : new Float32Array(data), shape };
}

function blend({ data, shape }: Values, shareOf: (row: number) => number): Values {
  const [rows, width, mixed] = [shape[0]!, sizeOf(shape.slice(1)), new Float32Array(data.length)];
  for (let row = 0; row < rows; row++) {
    const [share, start, other] = [shareOf(row), row * width, partnerOf(row, rows) * width];
    for (let i = 0; i < width; i++) mixed[start + i] = data[other + i]! + share * (data[start + i]! - data[other + i]!);
  }
  return { data: mixed, shape };
}

function oneHot(owner: string, { data, shape }: Values, classes: number): Values {
  if (shape.length === 2 && shape[1] === classes) return { data, shape };
  if (data.length !== shape[0]) throw new RangeError(`${owner} needs one label a sample, but y is ${show(shape)}.`);
  const rows = new Float32Array(data.length * classes);
  data.forEach((label, row) => {
    if (Number.isInteger(label) && label >= 0 && label < classes) rows[row * classes + label] = 1;
    else throw new RangeError(`${owner} got the label ${label}, but numClasses is ${classes}.`);
  });
  return { data: rows, shape: [data.length, classes] };
}

function mixableTargets(owner: string, y: NdArray): Values {
  const isFloat = y.data instanceof Float32Array || y.data instanceof Float64Array;
  const values = asFloats(y);
  if (isFloat || values.data.every((value) => value === 0 || value === 1)) return values;
  throw new TypeError(`${owner} got integer labels, which cannot be blended. Give it numClasses.`);
}

function beta(alpha: number, random: Random): number {
  return 1 / (1 + Math.exp(logGamma(alpha, random) - logGamma(alpha, random)));
}

/** The logarithm of a Gamma(alpha) draw, by Marsaglia and Tsang's method. With a small alpha the draw would underflow. */
function logGamma(alpha: number, random: Random): number {
  if (alpha < 1) return logGamma(alpha + 1, random) + Math.log(1 - random.float()) / alpha;
  const d = alpha - 1 / 3;
  for (;;) {
    const normal = random.normal();
    const v = (1 + normal / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(random.float()) < normal ** 2 / 2 + d * (1 - v + Math.log(v))) return Math.log(d * v);
  }
}
