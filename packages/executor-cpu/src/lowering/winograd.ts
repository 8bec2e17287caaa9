// This file plans Winograd convolutions for kernels/winograd.h. One matrix product transforms the filter for all tiles.
import { sizeOf } from '@x/graph';
import { LIMITS } from '../instructions/description.ts';
import type { Fields } from '../instructions/types.ts';
import { broadcasted, newFloats, transposed, type View } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { scratchFor, type Needs } from '../planning/steps.ts';
import type { Planner } from './lowering.ts';
import { matrices, multiplyInto, PRODUCTS_IN_A_CYCLE } from './products.ts';
import { sumOfSlices } from './reduce.ts';
import { padded, type Slide } from './slide.ts';

/** If the channels fill fewer SIMD vectors, the transforms cost more than the multiplications that they save. */
const MIN_VECTORS = 2;
/** A thread takes this many tiles at a time. The filter's gradient sums over the tiles, so it gains from more. */
const BLOCK = { forward: 48, filterGrad: 96 };

/** This is Winograd's matrix G, which transforms a filter's row of three cells into four. */
const MIX = [
  [1, 0, 0],
  [0.5, 0.5, 0.5],
  [0.5, -0.5, 0.5],
  [0, 0, 1],
];
/** This 16 by 9 matrix applies `MIX` along both axes of a 3 by 3 filter. */
const MIX_OF_SQUARE = MIX.flatMap((down) => MIX.flatMap((along) => down.flatMap((a) => along.map((b) => a * b))));

function tilingOf(p: Planner, { input, output }: Slide, block: number): Fields<'Tiling'> {
  const [batch, height, width, outputs] = output as [number, number, number, number];
  const [tiles, channels] = [batch * Math.ceil(height / 2) * Math.ceil(width / 2), input[3]!];
  const threads = Math.min(tiles, p.schedule.threadsFor((16 * tiles * channels * outputs) / PRODUCTS_IN_A_CYCLE));
  return { threads, tiles, block, height, width, channels, outputs };
}

/** Each thread reads the whole transformed filter, so Winograd pays only if each thread has enough tiles. */
export function suitsWinograd(p: Planner, slide: Slide): boolean {
  if (slide.window.join() !== '3,3' || sizeOf(slide.strides) > 1) return false;
  const { threads, tiles, height, width, channels, outputs } = tilingOf(p, slide, 0);
  return (
    Math.min(channels, outputs) >= Math.max(16, MIN_VECTORS * p.machine.width) &&
    Math.min(height, width) >= 4 &&
    2 * tiles >= threads * Math.max(channels, outputs)
  );
}

function tiledInput(p: Planner, x: Planned, { input, output, padding }: Slide): View {
  const margins = padding.map((before, axis) => [
    before,
    2 * Math.ceil(output[axis + 1]! / 2) + 2 - before - input[axis + 1]!,
  ]);
  return padded(p, x, margins);
}

const needsOf = ({ block, channels, outputs }: Fields<'Tiling'>): Needs => ({
  scratch: 16 * scratchFor(block * channels + 16, block * outputs + 16) + LIMITS.PRODUCT_SCRATCH,
});

/** `filter` is `[channels, 9, outputs]`. */
export function winograd(p: Planner, x: Planned, filter: View, slide: Slide, bias?: Planned): Planned {
  const tiling = tilingOf(p, slide, BLOCK.forward);
  const { channels, outputs } = tiling;
  const mix = broadcasted(p.schedule.view(p.constant(MIX_OF_SQUARE, [16, 9]) as Planned), [channels, 16, 9]);
  const [mixed, y] = [newFloats([16, channels, outputs]), newFloats(slide.output)];
  multiplyInto(p, matrices(mix), matrices(filter), matrices(transposed(mixed, [1, 0, 2])));
  const inputs = { x: tiledInput(p, x, slide), filter: mixed, bias: bias && p.schedule.dense(bias) };
  p.schedule.add('Winograd', { tiling, ...inputs, y }, needsOf(tiling));
  return inMemory('float32', y);
}

/** The gradient has the shape `[channels, 9, outputs]`. */
export function winogradFilterGrad(p: Planner, x: Planned, dy: Planned, slide: Slide): Planned {
  const tiling = tilingOf(p, slide, BLOCK.filterGrad);
  const parts = newFloats([tiling.threads, 16, tiling.channels, tiling.outputs]);
  p.schedule.add(
    'WinogradFilterGrad',
    { tiling, x: tiledInput(p, x, slide), dy: p.schedule.dense(dy), parts },
    needsOf(tiling),
  );
  const sums = p.transpose(sumOfSlices(p, inMemory('float32', parts), 0), [1, 0, 2]);
  return p.matMul(p.constant(MIX_OF_SQUARE, [16, 9]), sums, true) as Planned;
}
