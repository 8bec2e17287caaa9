import { sameShape, sizeOf, type Attention, type Shape, type Type } from '@x/graph';
import { broadcastShapes } from '@x/graph/internal';
import { LIMITS } from '../instructions/description.ts';
import type { Fields } from '../instructions/types.ts';
import { axesOf, broadcasted, isNarrow, newFloats, transposed, type View } from '../memory/views.ts';
import { inMemory, termOf, type Planned } from '../planning/schedule.ts';
import { roundUp, scratchFor } from '../planning/steps.ts';
import { isEmpty, type Lowering, type Planner, type Three } from './lowering.ts';
import { PRODUCTS_IN_A_CYCLE } from './products.ts';

/** A thread takes this many queries at a time. Smaller blocks let causal attention skip more of the masked scores. */
const BLOCK = { causal: 48, full: 96 };

const rowsOf = (view: View): Fields<'Rows'> => ({
  start: view,
  batch: axesOf(view, 0, view.shape.length - 2),
  stride: view.strides.at(-2)!,
});

/** Returns an input as one matrix for each head, and copies it unless its rows are contiguous float32. */
function inputRows(p: Planner, x: Planned, shape: Shape): Fields<'Rows'> {
  const whole = p.broadcast(x, [...x.shape.slice(0, -1), shape.at(-1)!]) as Planned;
  const view = p.schedule.view(whole);
  const isUsable = (view.strides.at(-1) === 1 || shape.at(-1) === 1) && !isNarrow(view);
  return rowsOf(broadcasted(isUsable ? view : p.schedule.dense(whole), shape));
}

/** Allocates a result stored as `[batch, time, heads, width]`, so that merging the heads afterwards needs no copy. */
function timeMajor(shape: Shape): View {
  const time = shape.length - 2;
  const order = time === 0 ? [0, 1] : [...shape.keys()].toSpliced(time, 1).toSpliced(1, 0, time);
  const stored = newFloats(order.map((axis) => shape[axis]!));
  return transposed(
    stored,
    order.map((_, axis) => order.indexOf(axis)),
  );
}

/** The kernel generates the dropout mask itself, so the mask must come straight from a `dropoutMask` op. */
function dropoutOf(mask: Planned, scores: Shape): Fields<'Dropout'> | undefined {
  const op = termOf(mask)?.op;
  if (op?.name !== 'dropoutMask' || !sameShape(mask.shape, scores)) return undefined;
  const [key0, key1, rate] = op.inputs.map((input) => input.op.view!) as [View, View, View];
  return { key0, key1, rate };
}

function headsOf(
  p: Planner,
  inputs: Planned[],
  attrs: Attention,
): { batch: Shape; heads: Fields<'Heads'> } | undefined {
  const [query, key, value] = inputs as Three;
  const batch = broadcastShapes(...[query, key, value].map(({ shape }) => shape.slice(0, -2)));
  const [queries, keys] = [query.shape.at(-2)!, key.shape.at(-2)!];
  const [width, valueWidth] = [query.shape.at(-1)!, value.shape.at(-1)!];
  const scores = [...batch, queries, keys];
  const penalty = attrs.penalized ? inputs[3] : undefined;
  const dropout = attrs.dropped ? dropoutOf(inputs.at(-1)!, scores) : undefined;
  if (inputs.some(isEmpty) || (attrs.dropped && !dropout)) return undefined;
  if (penalty && !sameShape(broadcastShapes(penalty.shape, scores), scores)) return undefined;
  const blocks = Math.ceil(queries / BLOCK[attrs.causal ? 'causal' : 'full']);
  const work = sizeOf(batch) * Math.max(queries, 8) * keys * (width + valueWidth);
  const heads = {
    threads: p.schedule.threadsFor(work / PRODUCTS_IN_A_CYCLE),
    count: sizeOf(batch),
    ...{ queries, keys, width, valueWidth, scale: attrs.scale, causal: attrs.causal },
    block: Math.min(queries, roundUp(queries / blocks, 16)),
    query: inputRows(p, query, [...batch, queries, width]),
    key: inputRows(p, key, [...batch, keys, width]),
    value: inputRows(p, value, [...batch, keys, valueWidth]),
    penalty: penalty && inputRows(p, penalty, scores),
    dropout,
  };
  return { batch, heads };
}

/**
 * A thread's scratch memory holds a product's workspace, three blocks of scores, and the transposed keys and values.
 */
function scratchOf({ block, keys, width, valueWidth }: Fields<'Heads'>): number {
  return LIMITS.PRODUCT_SCRATCH + (3 * block + width + valueWidth) * scratchFor(keys + 16);
}

/** Adds up a gradient over the heads that share its input. */
function sumTo(p: Planner, gradient: View, { shape }: Type): Planned {
  const added = gradient.shape.length - shape.length;
  const axes = [...gradient.shape.keys()].filter((axis) => gradient.shape[axis] !== shape[axis - added]);
  return p.reshape(p.reduce('sum', inMemory('float32', gradient), axes), shape) as Planned;
}

export const attention = {
  attention(p, inputs: Planned[], attrs: Attention, { shape }: Type) {
    const heads = headsOf(p, inputs, attrs)?.heads;
    if (!heads) return undefined;
    const y = timeMajor(shape);
    p.schedule.add('Attention', { heads, y: rowsOf(y) }, { scratch: scratchOf(heads) });
    return inMemory('float32', y);
  },
  attentionGrad(p, [dy, ...inputs]: Planned[], attrs: Attention, ...types: Type[]) {
    const { heads, batch } = headsOf(p, inputs, attrs) ?? {};
    if (!heads) return undefined;
    const results = types.map(({ shape }) => timeMajor([...batch!, ...shape.slice(-2)]));
    const [dQuery, dKey, dValue] = results.map(rowsOf);
    const gradients = { dy: inputRows(p, dy!, dy!.shape), dQuery: dQuery!, dKey: dKey!, dValue: dValue! };
    p.schedule.add('AttentionGrad', { heads, ...gradients }, { scratch: scratchOf(heads) });
    return results.map((view, index) => sumTo(p, view, types[index]!));
  },
} satisfies Record<string, Lowering>;
