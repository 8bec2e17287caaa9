// The planner's side of kernels/winograd.h. The filter is transformed by a matrix product, once for all tiles.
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

/** With fewer vectors of channels, the transforms cost more than the products that they save. */
const MIN_VECTORS = 2;
/** How many tiles a thread takes at a time. For the filter's gradient they are a product's depth, which should be long. */
const BLOCK = { forward: 48, filterGrad: 96 };

/** What each of the four transformed cells of a filter's row takes of its three. */
const MIX = [
  [1, 0, 0],
  [0.5, 0.5, 0.5],
  [0.5, -0.5, 0.5],
  [0, 0, 1],
];
/** The same for both axes at once, as a matrix of 16 by 9. */
const MIX_OF_SQUARE = MIX.flatMap((down) => MIX.flatMap((along) => down.flatMap((a) => along.map((b) => a * b))));

function tilingOf(p: Planner, { input, output }: Slide, block: number): Fields<'Tiling'> {
  const [batch, height, width, outputs] = output as [number, number, number, number];
  const [tiles, channels] = [batch * Math.ceil(height / 2) * Math.ceil(width / 2), input[3]!];
  const threads = Math.min(tiles, p.schedule.threadsFor((16 * tiles * channels * outputs) / PRODUCTS_IN_A_CYCLE));
  return { threads, tiles, block, height, width, channels, outputs };
}

/** Each thread reads the whole transformed filter, which pays only if it has enough tiles for that. */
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

/** It gives `[channels, 9, outputs]`. */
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
