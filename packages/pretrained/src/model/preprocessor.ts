// What `preprocessor_config.json` says to do with a picture.
import type { NdArray } from '@x/collections';
import { imageTransform, type ImageTransformOptions } from '@x/datamodule/images';
import type { Json } from './config.ts';
import { jsonIn } from './json.ts';

type Size = number | { height?: number; width?: number; shortest_edge?: number; longest_edge?: number | null };

const COMMON = {
  do_resize: true,
  size: 224 as Size,
  resample: 3,
  do_center_crop: false,
  crop_size: 224 as Size,
  crop_pct: 0.875,
  do_rescale: true,
  rescale_factor: 1 / 255,
  do_normalize: true,
  image_mean: 0.5 as number | number[],
  image_std: 0.5 as number | number[],
};

/** The processors' defaults in transformers. */
const PROCESSORS: Record<string, Partial<typeof COMMON>> = {
  ViT: { resample: 2 },
  ConvNext: { size: 384 },
  Bit: {
    do_center_crop: true,
    image_mean: [0.48145466, 0.4578275, 0.40821073],
    image_std: [0.26862954, 0.26130258, 0.27577711],
  },
};

const USUAL_PROCESSORS: Json = { vit: 'ViT', resnet: 'ConvNext', dinov2: 'Bit' };

/** By Pillow's numbers. */
const FILTERS = ['nearest', 'lanczos', 'bilinear', 'bicubic', 'box', 'hamming'] as const;

/** A number is the shorter side. */
function sizeOf(size: Size, isSquare: boolean): number | [number, number] {
  if (typeof size === 'number') return isSquare ? [size, size] : size;
  if (size.height && size.width) return [size.height, size.width];
  if (size.shortest_edge && !size.longest_edge) return size.shortest_edge;
  throw new Error(`The size ${JSON.stringify(size)} in preprocessor_config.json is not supported.`);
}

export function imageOptionsOf(model: {
  folder: string;
  config: Json;
  files: Map<string, Uint8Array>;
}): ImageTransformOptions {
  const file = jsonIn(model.files, 'preprocessor_config.json');
  if (!file) throw new Error(`${model.folder} has no preprocessor_config.json, which says how to scale the pictures.`);
  const type = String(
    file.image_processor_type ?? file.feature_extractor_type ?? USUAL_PROCESSORS[String(model.config.model_type)],
  );
  const kind = type.replace(/(ImageProcessor|FeatureExtractor)\w*$/, '');
  if (!Object.hasOwn(PROCESSORS, kind) || file.do_pad)
    throw new Error(
      `The image processor ${type} is not supported. Those of ${Object.keys(PROCESSORS).join(', ')} are, without do_pad.`,
    );
  const given = Object.fromEntries(Object.entries(file).filter(([, value]) => value !== null));
  const settings = { ...COMMON, ...PROCESSORS[kind], ...given };

  const options: ImageTransformOptions = { filter: FILTERS[settings.resample] };
  if (settings.do_center_crop) options.centerCrop = sizeOf(settings.crop_size, true);
  if (settings.do_resize) options.resize = sizeOf(settings.size, kind === 'ViT');
  if (kind === 'ConvNext' && typeof options.resize === 'number') {
    const side = options.resize;
    Object.assign(
      options,
      side < 384 ? { resize: Math.floor(side / settings.crop_pct), centerCrop: side } : { resize: [side, side] },
    );
  }
  // `imageTransform` always divides bytes by 255 first.
  const scale = 255 * (settings.do_rescale ? settings.rescale_factor : 1);
  const scaled = (value: number | number[]): number | number[] =>
    typeof value === 'number' ? value / scale : value.map((each) => each / scale);
  return {
    ...options,
    mean: scaled(settings.do_normalize ? settings.image_mean : 0),
    std: scaled(settings.do_normalize ? settings.image_std : 1),
  };
}

export function toPixelValues(image: NdArray, options: ImageTransformOptions): NdArray<Float32Array> {
  if (!(image?.data instanceof Uint8Array || image?.data instanceof Uint8ClampedArray))
    throw new TypeError('preprocess takes a picture of bytes, as readImage and imageFolder give it.');
  const { data, shape } = imageTransform(options)({ x: image }, {} as never).x;
  const [height, width, channels] = shape as [number, number, number];
  const planes = new Float32Array(data.length);
  for (let channel = 0, at = 0; channel < channels; channel++)
    for (let from = channel; from < data.length; from += channels) planes[at++] = data[from]!;
  return { data: planes, shape: [channels, height, width] };
}
