import { expand, GraphBuilder, sizeOf, type Attrs, type Value } from '@x/graph';
import { largestDivisor, type Emit, type Lowering } from './lowering.ts';

// ONNX Runtime fuses nothing, so an op that is written in many passes goes to memory in each. On the CPU such an op is
// a loop over blocks that stay in a core's cache.

/** How many floats the largest value inside a block may have: of patches, and of an op with many values at once. */
const [PATCHES, EACH_OF_MANY] = [2 ** 17, 2 ** 14];
/** With fewer blocks than this, cutting and joining costs more than it saves. */
const MIN_BLOCKS = 4;

interface Cut {
  /** How many of the inputs, the first, are cut along their first axis. */
  count: number;
  /** How many rows a block has. */
  rows: number;
  /** Whether the blocks' results are added up, and not joined. */
  isSummed?: boolean;
}

function inBlocks(e: Emit, op: string, inputs: Value[], attrs: Attrs, { count, rows, isSummed }: Cut): Value[] {
  const b = new GraphBuilder();
  const sums = isSummed ? [e.fill(attrs.shape as number[], 0)] : [];
  const carried = sums.map((sum) => b.input(sum));
  const own = inputs.map(({ dtype, shape }, place) =>
    b.input({ dtype, shape: place < count ? shape.with(0, rows) : shape }),
  );
  const results = b.apply(op, own, { ...attrs, isBlock: true });
  const body = b.finish(isSummed ? [b.add(carried[0]!, results[0]!)] : results);
  const cut = inputs.map((x, place) => (place < count ? e.reshape(x, [x.shape[0]! / rows, ...own[place]!.shape]) : x));
  return e.apply('scan', [...sums, ...cut], { body, carries: sums.length, sequences: count, reverse: false });
}

/** Makes an op that slides a window go through a few pictures at a time. `count` of its inputs are pictures. */
export const byPictures =
  (op: string, count: number, lowering: Lowering): Lowering =>
  (e, inputs: Value[], attrs: Attrs, result) => {
    const isSummed = op === 'convFilterGrad';
    const filter = op.startsWith('pool') ? [] : isSummed ? result.shape : inputs[1]!.shape;
    const [batch, isProduct] = [inputs[0]!.shape[0]!, filter.length > 0 && !attrs.depthwise];
    const output = op === 'conv' || op === 'convBias' || op === 'pool' ? result : inputs[count - 1]!;
    const perPlace = isProduct ? sizeOf(filter.slice(0, -1)) : output.shape.at(-1)!;
    // Each block reads the whole filter, so it must be well larger than that.
    const limit = isProduct ? Math.max(PATCHES, 8 * sizeOf(filter)) : EACH_OF_MANY;
    const rows = largestDivisor(batch, limit / (sizeOf(output.shape.slice(1, -1)) * perPlace));
    const isWhole =
      e.target !== 'cpu' || attrs.isBlock || batch < MIN_BLOCKS * rows || inputs.some(({ shape }) => shape.includes(0));
    if (isWhole) return lowering(e, inputs as never, attrs as never, result);
    const own = op === 'convInputGrad' ? { ...attrs, shape: result.shape.with(0, rows) } : attrs;
    return e.reshape(inBlocks(e, op, inputs, own, { count, rows, isSummed })[0]!, result.shape);
  };

/**
 * The mean of a gradient that has died would sink to denormal numbers and stay there, and those are many times slower.
 * Adding this and taking it off again rounds them away.
 */
const FLUSH = 1e-22;

/** The weight, its two moments and its gradient come first. */
export const adam: Lowering = (e, inputs: Value[], attrs: Attrs, { shape }) => {
  const [size, rows] = [sizeOf(shape), largestDivisor(sizeOf(shape), EACH_OF_MANY)];
  const isUsual = inputs.every((x, place) => sizeOf(x.shape) === (place < 4 ? size : 1));
  if (e.target !== 'cpu') return undefined;
  if (!isUsual || size < 2 * MIN_BLOCKS * EACH_OF_MANY || rows < EACH_OF_MANY / 4) {
    const next = expand(e, 'adam', inputs);
    return next.with(1, e.sub(e.add(next[1]!, FLUSH), FLUSH));
  }
  const flat = inputs.map((x, place) => e.reshape(x, place < 4 ? [size] : []));
  return inBlocks(e, 'adam', flat, attrs, { count: 4, rows }).map((output) => e.reshape(output, shape));
};
