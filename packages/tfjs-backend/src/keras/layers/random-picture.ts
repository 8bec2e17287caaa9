import * as tf from '@tensorflow/tfjs';
import { asFloat, onlyInput } from '@x/tfjs-patches/internal';
import { getRuntime } from '../../runtime/use-runtime.ts';

type T = tf.Tensor;

/** A number `f` stands for the range from `-f` to `f`. */
type Factor = number | [number, number];

interface PictureSettings {
  change: string;
  mode?: string;
  factor?: Factor;
  heightFactor?: Factor;
  widthFactor?: Factor;
  valueRange?: [number, number];
  interpolation?: string;
  fillMode?: string;
  fillValue?: number;
}

/** Draws one number for each picture, uniformly from the factor's range. */
function draw(x: T, factor: Factor = 0): T {
  const [low, high] = typeof factor === 'number' ? [-factor, factor] : factor;
  return tf.add(tf.mul(getRuntime().tf.randomUniform([x.shape[0]!, 1, 1, 1]), high - low), low);
}

/** Each fill mode maps a coordinate outside the picture to a coordinate inside it. */
const FILLS: Record<string, (place: T, size: number) => T> = {
  constant: (place, size) => tf.clipByValue(place, 0, size - 1),
  nearest: (place, size) => tf.clipByValue(place, 0, size - 1),
  reflect: (place, size) => tf.sub(size - 0.5, tf.abs(tf.sub(tf.mod(place, 2 * size), size - 0.5))),
  wrap: (place, size) => tf.mod(place, size),
};

/** Resamples pictures. `source` maps output coordinates to input coordinates, both relative to the picture's centre. */
function warp(x: T, settings: PictureSettings, source: (row: T, column: T) => [T, T]): T {
  const { interpolation = 'bilinear', fillMode = 'reflect', fillValue = 0 } = settings;
  const [batch, height, width, channels] = x.shape as [number, number, number, number];
  const centred = (size: number, shape: number[]): T => tf.reshape(tf.sub(tf.range(0, size), (size - 1) / 2), shape);
  const [rows, columns] = source(centred(height, [height, 1, 1]), centred(width, [width, 1])).map((offset, axis) => {
    const size = x.shape[axis + 1]!;
    const place = tf.add(offset, (size - 1) / 2);
    const below = tf.floor(place);
    const neighbours: [T, T | number][] =
      interpolation === 'nearest'
        ? [[tf.round(place), 1]]
        : [
            [below, tf.sub(tf.add(below, 1), place)],
            [tf.add(below, 1), tf.sub(place, below)],
          ];
    return neighbours.map(([near, share]) => {
      const inside = FILLS[fillMode]!(near, size);
      return {
        index: tf.cast(inside, 'int32'),
        share: fillMode === 'constant' ? tf.mul(asFloat(tf.equal(near, inside)), share) : share,
      };
    });
  });
  const pixels = tf.reshape(tf.sub(x, fillValue), [batch, height * width, channels]);
  const parts = rows!.flatMap((row) =>
    columns!.map((column) => {
      const index = tf.reshape(tf.add(tf.mul(row.index, tf.scalar(width, 'int32')), column.index), [
        batch,
        height * width,
      ]);
      return tf.mul(tf.reshape(tf.gather(pixels, index, 1, 1), x.shape), tf.mul(row.share, column.share));
    }),
  );
  return tf.add(tf.addN(parts), fillValue);
}

const CHANGES: Record<string, (x: T, settings: PictureSettings) => T> = {
  flip: (x, { mode = 'horizontalAndVertical' }) =>
    [/vertical/i, /horizontal/i].reduce(
      (y, direction, axis) => (direction.test(mode) ? tf.where(tf.less(draw(y, 1), 0), tf.reverse(y, axis + 1), y) : y),
      x,
    ),
  rotation(x, settings) {
    const angle = tf.mul(draw(x, settings.factor), 2 * Math.PI);
    const [cos, sin] = [tf.cos(angle), tf.sin(angle)];
    return warp(x, settings, (row, column) => [
      tf.add(tf.mul(sin, column), tf.mul(cos, row)),
      tf.sub(tf.mul(cos, column), tf.mul(sin, row)),
    ]);
  },
  zoom(x, settings) {
    const vertical = tf.add(draw(x, settings.heightFactor), 1);
    const horizontal = settings.widthFactor == null ? vertical : tf.add(draw(x, settings.widthFactor), 1);
    return warp(x, settings, (row, column) => [tf.mul(row, vertical), tf.mul(column, horizontal)]);
  },
  translation: (x, settings) =>
    warp(x, settings, (row, column) => [
      tf.sub(row, tf.mul(draw(x, settings.heightFactor), x.shape[1]!)),
      tf.sub(column, tf.mul(draw(x, settings.widthFactor), x.shape[2]!)),
    ]),
  contrast(x, { factor = 0, valueRange = [0, 255] }) {
    // In Keras, a pair `[lower, upper]` scales the contrast by a factor from `1 - lower` to `1 + upper`.
    const change = draw(x, typeof factor === 'number' ? factor : [-factor[0], factor[1]]);
    return tf.clipByValue(tf.add(x, tf.mul(tf.sub(x, tf.mean(x, [1, 2], true)), change)), ...valueRange);
  },
  brightness: (x, { factor, valueRange = [0, 255] }) =>
    tf.clipByValue(tf.add(x, tf.mul(draw(x, factor), valueRange[1] - valueRange[0])), ...valueRange),
};

/** Keras's augmentations, such as `RandomFlip`. They change `[batch, height, width, channels]` in training only. */
export class RandomPicture extends tf.layers.Layer {
  static readonly className = 'KerasRandomPicture';
  readonly #settings: PictureSettings;

  constructor({ settings, ...shared }: { name?: string; settings: PictureSettings }) {
    super(shared);
    const { change, fillMode = 'reflect', interpolation = 'bilinear' } = settings;
    if (!Object.hasOwn(CHANGES, change)) throw new RangeError(`There is no random ${change}.`);
    if (!Object.hasOwn(FILLS, fillMode)) throw new RangeError(`Its fill_mode ${fillMode} is not supported.`);
    if (!['bilinear', 'nearest'].includes(interpolation))
      throw new RangeError(`Its interpolation ${interpolation} is not supported.`);
    this.#settings = settings;
    this.inputSpec = [{ ndim: 4 }];
  }

  override call(inputs: T | T[], { training }: { training?: boolean } = {}): T {
    return tf.tidy(() => {
      const x = tf.cast(onlyInput(this, inputs), 'float32');
      return training ? CHANGES[this.#settings.change]!(x, this.#settings) : x;
    });
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), settings: { ...this.#settings } };
  }
}
