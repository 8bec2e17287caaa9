import { useRuntime } from '@x/tfjs-backend';
import { expect, it } from 'vitest';
import { loadPretrained } from '../src/index.ts';
import { gap, oracle } from './oracle/oracle.ts';
import { toyFolder } from './toy.ts';

await useRuntime({ device: 'cpu', threads: 1 });

const IMAGENET = { image_mean: [0.485, 0.456, 0.406], image_std: [0.229, 0.224, 0.225] };
const PREPROCESSORS = [
  { feature_extractor_type: 'ViTFeatureExtractor', size: 16 },
  {
    image_processor_type: 'ViTImageProcessor',
    size: { height: 20, width: 70 },
    resample: 1,
    do_rescale: false,
    do_normalize: false,
  },
  {
    image_processor_type: 'BitImageProcessor',
    size: { shortest_edge: 32 },
    crop_size: { height: 27, width: 28 },
    ...IMAGENET,
  },
  { image_processor_type: 'BitImageProcessor', do_resize: false, crop_size: 14, rescale_factor: 0.01 },
  { feature_extractor_type: 'ConvNextFeatureExtractor', size: 24, crop_pct: 0.875, ...IMAGENET },
  { image_processor_type: 'ConvNextImageProcessor', size: { shortest_edge: 384 }, resample: 0 },
];

it("prepares a picture as transformers' processors do", async () => {
  const folders = [];
  for (const settings of PREPROCESSORS)
    folders.push(await toyFolder('vit', { files: { 'preprocessor_config.json': settings } }));
  const picture = {
    data: Uint8Array.from({ length: 37 * 50 * 3 }, (_, place) => place ** 2 % 251),
    shape: [37, 50, 3],
  };
  const expected = JSON.parse(await oracle('preprocess.py', ...folders));
  for (const [place, folder] of folders.entries()) {
    const { data, shape } = (await loadPretrained(folder)).preprocess(picture).pixel_values;
    expect(shape).toEqual(expected[place].shape);
    expect(gap(data, expected[place].data), JSON.stringify(PREPROCESSORS[place])).toBeLessThan(1e-4);
  }
});
