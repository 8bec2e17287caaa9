import type { NdArray } from '@x/collections';
import type { SampleContext } from '../datasets/transform.ts';
import { withRecipe } from '../datasets/portable.ts';
import { geometrySteps, type Move } from './geometry-steps.ts';
import { ableToHold, moveMasks } from './masks.ts';
import { pictureOf, toNdArray, type Picture } from './picture.ts';
import { checkTransformOptions, type ImageTransformOptions } from './transform-options.ts';
import { valueSteps } from './value-steps.ts';

/** Gives a sample with a new `x`, in float32 and of the shape `[height, width, channels]`. */
export type ImageTransform = <Sample extends { x: NdArray }>(
  sample: Sample,
  context: SampleContext,
) => Omit<Sample, 'x'> & { x: NdArray<Float32Array> };

/**
 * A transform that resizes, augments and scales a sample's `x`, and moves its masks with it. Bytes become 0 to 1; other
 * types keep their scale. Its draws come from the loader's seed. Worker threads can run it.
 */
export function imageTransform(options: ImageTransformOptions = {}): ImageTransform {
  checkTransformOptions(options);
  const { filter = 'bilinear', masks, maskFill: fill = 0 } = options;
  const [geometry, values] = [geometrySteps(options), valueSteps(options)];

  const transform: ImageTransform = (sample, { random }) => {
    const original = pictureOf('imageTransform', sample?.x);
    const moves: Move[] = [];
    let picture = original;
    for (const draw of geometry) {
      const move = draw(picture, random);
      moves.push(move);
      picture = move(picture, { filter, fill: 0 });
    }
    for (const step of values) picture = step(picture, random);

    const moveMask = (mask: Picture): Picture =>
      moves.reduce((moved, move) => move(moved, { filter: 'nearest', fill }), ableToHold(mask, fill));
    const others = moves.length > 0 ? moveMasks({ ...sample, x: undefined }, original, masks, moveMask) : sample;
    return { ...others, x: toNdArray(picture) } as never;
  };
  return withRecipe(transform, '@x/datamodule/images', 'imageTransform', [options]);
}
