import type { Resize } from '@x/graph';
import { only, type Lowering, type One } from './lowering.ts';
import { channelsFirst, channelsLast } from './patches.ts';

/** The definition has a table for each size, which a file for any size of picture cannot hold. */
export const resize: Lowering = only(['portable'], (e, [x]: One, attrs: Resize, { shape, dtype }) => {
  const { method, size, alignCorners, halfPixelCenters } = attrs;
  // Otherwise rounding decides which pixel is the nearest.
  const repeats = !alignCorners && size.every((length, axis) => length % x.shape[axis + 1]! === 0);
  if (dtype !== 'float32' || (method === 'nearest' && !repeats)) return undefined;
  const linear = alignCorners ? 'align_corners' : halfPixelCenters ? 'half_pixel' : 'asymmetric';
  const settings = {
    mode: method === 'nearest' ? method : 'linear',
    coordinate_transformation_mode: method === 'nearest' ? 'half_pixel' : linear,
  };
  const none = { source: { name: '' } };
  return channelsLast(
    e,
    e.one('Resize', [channelsFirst(e, x), none, none, e.longs([shape[0]!, shape[3]!, ...size])], settings),
    4,
  );
});
