import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { stockClass } from '../base/patch.ts';
import { asFloat, moveAxis } from '../base/shapes.ts';
import { draw } from '../random/seeded-ops.ts';
import { inputShapes, onlyInput } from './layer-inputs.ts';
import { addOptions, amend, requireOneOf } from './options.ts';

type Size = [height: number, width: number];
type Length = number | null;

interface ImageLayer extends tf.layers.Layer {
  dataFormat?: string;
  height: number;
  width: number;
  size: Size;
  cropping: [Size, Size];
  interpolation?: string;
  cropToAspectRatio: boolean;
  halfPixelCenters: boolean;
  widthLower: number;
  widthUpper: number;
  seed?: number;
}

const heightAndWidth = (images: tf.Tensor): Size => images.shape.slice(-3, -1) as Size;

function resize(images: tf.Tensor, size: Size, interpolation = 'bilinear', halfPixelCenters = true): tf.Tensor {
  const op = interpolation === 'nearest' ? tf.image.resizeNearestNeighbor : tf.image.resizeBilinear;
  return op(asFloat(images) as tf.Tensor4D, size, false, halfPixelCenters);
}

function middle(images: tf.Tensor, size: Size): tf.Tensor {
  const batch = images.shape.slice(0, -3);
  const corner = heightAndWidth(images).map((length, axis) => (length - size[axis]!) >> 1);
  return tf.slice(images, [...batch.map(() => 0), ...corner, 0], [...batch, ...size, -1]);
}

/** The largest part in the middle that has the proportions of `size`. */
function inProportion(images: tf.Tensor, [down, across]: Size): tf.Tensor {
  const [height, width] = heightAndWidth(images);
  const fit = (most: number, length: number): number => Math.max(1, Math.min(most, Math.floor(length)));
  return middle(images, [fit(height, (width * down) / across), fit(width, (height * across) / down)]);
}

/** Gives a class the size of its output, and what it does to images whose channels come last. */
function define(
  className: string,
  outputSize: (layer: ImageLayer, size: Length[]) => Length[],
  transform?: (layer: ImageLayer, images: tf.Tensor, training: boolean) => tf.Tensor,
): void {
  const { prototype } = stockClass<ImageLayer>(className);
  prototype.computeOutputShape = function (this: ImageLayer, shapes) {
    const shape = inputShapes(shapes)[0]!;
    const at = shape.length - (this.dataFormat === 'channelsFirst' ? 2 : 3);
    if (shape.length === 3 || shape.length === 4)
      return shape.toSpliced(at, 2, ...outputSize(this, shape.slice(at, at + 2)));
    throw new Error(`Layer ${this.name} takes images, but its input has shape ${JSON.stringify(shape)}.`);
  };
  if (!transform) return;
  prototype.call = function (this: ImageLayer, inputs, kwargs) {
    const x = onlyInput(this, inputs);
    const last = x.rank - 1;
    const channels = x.rank - (this.dataFormat === 'channelsFirst' ? 3 : 1);
    return tf.tidy(() => moveAxis(transform(this, moveAxis(x, channels, last), kwargs?.training), last, channels));
  };
}

/** Makes the layers that crop and resize work in a model, and compute what Keras's do. */
export function repairImageLayers(): void {
  const fixedSize = ({ height, width }: ImageLayer): Size => [height, width];
  for (const className of ['CenterCrop', 'Resizing']) {
    addOptions<ImageLayer>(className, { dataFormat: 'channelsLast' }, (layer) => {
      requireOneOf(layer, 'dataFormat', ['channelsLast', 'channelsFirst']);
      if (fixedSize(layer).every((length) => Number.isInteger(length) && length > 0)) return;
      throw new RangeError(
        `Layer ${layer.name}: height and width must be whole numbers above 0, not ${fixedSize(layer)}.`,
      );
    });
  }
  define('CenterCrop', fixedSize, (layer, images) => {
    const size = fixedSize(layer);
    const fits = heightAndWidth(images).every((length, axis) => length >= size[axis]!);
    return fits ? middle(images, size) : resize(inProportion(images, size), size);
  });
  define('Resizing', fixedSize, (layer, images) => {
    const size = fixedSize(layer);
    return resize(layer.cropToAspectRatio ? inProportion(images, size) : images, size, layer.interpolation);
  });
  define('Cropping2D', ({ cropping }, size) =>
    size.map((length, axis) => length && length - cropping[axis]![0] - cropping[axis]![1]),
  );

  addOptions('UpSampling2D', { halfPixelCenters: false });
  amend('UpSampling2D', ({ size, ...rest }, make) =>
    make({ ...rest, size: typeof size === 'number' ? [size, size] : size }),
  );
  const enlarged = (layer: ImageLayer, size: Length[]): Length[] =>
    size.map((length, axis) => length && length * layer.size[axis]!);
  define('UpSampling2D', enlarged, (layer, images) =>
    resize(images, enlarged(layer, heightAndWidth(images)) as Size, layer.interpolation, layer.halfPixelCenters),
  );

  addOptions('RandomWidth', { seed: null });
  define(
    'RandomWidth',
    (_, [height]) => [height!, null],
    ({ widthLower, widthUpper, seed, interpolation }, images, training) => {
      if (!training) return asFloat(images);
      const [height, width] = heightAndWidth(images);
      const factor =
        1 + widthLower + (widthUpper - widthLower) * untaped(() => draw('uniform', [1], seed).dataSync()[0]!);
      return resize(images, [height, Math.max(1, Math.round(width * factor))], interpolation);
    },
  );
}
