import type { Builder, Value } from '../core/builder.ts';
import type { Attrs } from '../core/graph.ts';
import { broadcastShapes, range, sameShape, sizeOf, type Shape } from '../core/shapes.ts';
import type { Draft, Written } from './graph-builder.ts';

export interface Rewriter extends Builder {
  /** Whether the executor takes this composite whole, and nothing else reads `part`, which it would compute again. */
  mayFuse(op: string, part: Value): boolean;
}

/** Gives a cheaper way to a node's outputs, or nothing. It must keep NaN, and cannot see the values of inputs. */
type Rule = (
  inputs: [Written, Written, ...Written[]],
  attrs: Attrs,
  b: Rewriter,
) => Value | Value[] | false | undefined;

/** The node that gives a value, if it is of this op. */
const from = (op: string, { node }: Written): (Draft & { inputs: [Written, Written] }) | undefined =>
  node?.op === op ? (node as Draft & { inputs: [Written, Written] }) : undefined;

const isBias = (bias: Value, y: Value): boolean => sameShape(bias.shape, y.shape.slice(-1)) && sizeOf(y.shape) > 0;
const maxPooling = (op: string, x: Written): ReturnType<typeof from> =>
  x.node?.attrs.kind === 'max' ? from(op, x) : undefined;

/** An elementwise op broadcasts by itself, if the other inputs keep up its shape. */
const withoutBroadcast =
  (op: string): Rule =>
  (inputs, _, b) => {
    const shapeOf = (values: Value[]): Shape => broadcastShapes(...values.map(({ shape }) => shape));
    const at = inputs.findIndex((input, i) => {
      const small = from('broadcast', input)?.inputs[0];
      return small && sameShape(shapeOf(inputs.with(i, small)), shapeOf(inputs));
    });
    return at >= 0 && b.op(op, inputs.with(at, inputs[at]!.node!.inputs[0]!));
  };

const swapsMatrix = (x: Written): boolean => {
  const order = from('transpose', x)?.attrs.order as Shape | undefined;
  return order !== undefined && sameShape(order, [...range(order.length - 2), order.length - 1, order.length - 2]);
};

/** For each op, the rules that are tried on it, in order. */
export const rewrites: Record<string, Rule[] | undefined> = {
  reshape: [
    ([x], { shape }) => sameShape(x.shape, shape as Shape) && x,
    ([x], { shape }, b) => from('reshape', x) && b.reshape(x.node!.inputs[0]!, shape as Shape),
    ([x], { shape }, b) =>
      from('broadcast', x) &&
      sizeOf(x.node!.inputs[0]!.shape) === 1 &&
      b.broadcast(b.reshape(x.node!.inputs[0]!, []), shape as Shape),
  ],
  pad: [([x], { paddings }) => (paddings as Shape[]).flat().every((size) => size === 0) && x],
  slice: [([x], { shape }) => sameShape(x.shape, shape as Shape) && x],
  transpose: [
    ([x], { order }, b) => {
      const inner = from('transpose', x);
      return (
        inner &&
        b.transpose(
          inner.inputs[0],
          (order as Shape).map((axis) => (inner.attrs.order as Shape)[axis]!),
        )
      );
    },
  ],
  add: [
    withoutBroadcast('add'),
    // A product of flattened rows gets its bias before it is shaped again.
    ([y, bias], _, b) => {
      const flat = from('reshape', y)?.inputs[0];
      return (
        flat && from('matMul', flat) && isBias(bias, y) && isBias(bias, flat) && b.reshape(b.add(flat, bias), y.shape)
      );
    },
    ([y, bias], _, b) => {
      const product = y.shape.length === 2 && y.dtype === 'float32' && from('matMul', y);
      if (!product || product.attrs.transposeA || !isBias(bias, y) || !b.mayFuse('linear', y)) return undefined;
      return b.op('linear', [...product.inputs, bias], product.attrs.transposeB ? { transposeB: true } : {});
    },
    ([y, bias], _, b) => {
      const conv = from('conv', y);
      return (
        conv && isBias(bias, y) && b.mayFuse('convBias', y) && b.op('convBias', [...conv.inputs, bias], conv.attrs)
      );
    },
  ],
  sub: [withoutBroadcast('sub')],
  mul: [withoutBroadcast('mul')],
  div: [withoutBroadcast('div')],
  matMul: [
    // Batches only: a weight that is transposed once may serve many products faster than a flag does.
    ([x, y], { transposeA, transposeB }, b) =>
      y.shape.length > 2 && swapsMatrix(y) && b.matMul(x, y.node!.inputs[0]!, transposeA as boolean, !transposeB),
  ],

  // A maximum and a ReLU can change places, so the ReLU and both its gradient and the bias's work on the pooled value.
  pool: [
    ([x], attrs, b) => attrs.kind === 'max' && from('relu', x) && b.op('relu', [b.op('pool', x.node!.inputs, attrs)]),
  ],
  reluGrad: [
    ([dy, y], _, b) => {
      const unpool = maxPooling('poolGrad', dy);
      if (unpool?.inputs[0] !== y || !from('relu', y)) return undefined;
      const dPooled = b.op('reluGrad', [unpool.inputs[1], b.op('pool', [y], unpool.attrs)]);
      return b.op('poolGrad', [y.node!.inputs[0]!, dPooled], unpool.attrs);
    },
  ],
  reduce: [
    ([dy], { kind, axes }, b) => {
      const isPerChannel = kind === 'sum' && sameShape(axes as Shape, range(dy.shape.length - 1));
      return isPerChannel && maxPooling('poolGrad', dy) && b.reduce('sum', dy.node!.inputs[1]!, axes as Shape);
    },
  ],
};
