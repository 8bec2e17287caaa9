import type { CompositeName, PrimitiveName, Shape } from '@x/graph';
import { bits } from './bits.ts';
import { adam, byPictures } from './blocks.ts';
import { convolutions } from './convolutions.ts';
import { elementwise } from './elementwise.ts';
import { layout } from './layout.ts';
import type { Lowering, Two } from './lowering.ts';
import { pooling } from './pooling.ts';
import { reductions } from './reductions.ts';
import { resize } from './resize.ts';

type RealPrimitive = Exclude<PrimitiveName, 'complex' | 'real' | 'imag' | 'fft'>;

/** For each primitive on real numbers, and each composite that ONNX has a better way to, the ONNX ops that do it. */
export const lowerings: Record<RealPrimitive, Lowering> & Partial<Record<CompositeName, Lowering>> = {
  ...elementwise,
  ...bits,
  ...layout,
  ...reductions,
  resize,
  conv: byPictures('conv', 1, convolutions.conv),
  convBias: byPictures('convBias', 1, convolutions.conv),
  convInputGrad: byPictures('convInputGrad', 1, convolutions.convInputGrad),
  convFilterGrad: byPictures('convFilterGrad', 2, convolutions.convFilterGrad),
  pool: byPictures('pool', 1, pooling.pool),
  poolGrad: byPictures('poolGrad', 2, pooling.poolGrad),
  adam,

  constant: (e, _, { values }: { values: Shape }, { dtype, shape }) => e.literal(dtype, shape, values),
  iota: (e, _, { size }: { size: number }) =>
    e.literal(
      'int32',
      [size],
      new Int32Array(size).map((_, index) => index),
    ),
  check(e, [x, valid]: Two, { message }: { message: string }) {
    e.guard(valid, { low: 1, limit: Infinity, message });
    return x;
  },
};
