import { GraphBuilder, inferTypes, sizeOf } from '@x/graph';

const SIZES = [1, 2, 3, 5, 8, 16, 17, 48, 130];
const MAX_SIZE = 60_000;
const float = (shape) => ({ dtype: 'float32', shape });

function shapeOf(choose) {
  const shape = Array.from({ length: 1 + choose.below(4) }, () => choose.of(...SIZES));
  return sizeOf(shape) <= MAX_SIZE && sizeOf(shape) > 20 ? shape : shapeOf(choose);
}

/** Elementwise ops, reductions, views and updates of state, in any tangle: all that the fusing of loops must get right. */
export function tangle(choose) {
  const b = new GraphBuilder();
  const shape = shapeOf(choose);
  const values = [b.input(float(shape)), b.input(float(shape))];
  const state = [b.state(float(shape)), b.state(float(shape)), b.state(float(shape.slice(-1)))];
  values.push(...state);
  const pick = () => values.at(-1 - choose.below(choose.chance(0.7) ? 3 : values.length));
  const axisOf = (x) => choose.below(x.shape.length);
  const axesOf = (x) =>
    choose.chance(0.4) ? [x.shape.length - 1] : [...x.shape.keys()].filter(() => choose.chance(0.6));
  const fits = (x, y) =>
    y.shape.length <= x.shape.length &&
    y.shape.every((size, i) => size === 1 || size === x.shape.at(i - y.shape.length));
  const partner = (x) => choose.of(...values.filter((y) => fits(x, y)).slice(-5));
  const moves = [
    (x) => b.op(choose.of('tanh', 'sigmoid', 'neg', 'abs', 'relu', 'gelu', 'softplus'), [x]),
    (x) => b.op(choose.of('add', 'sub', 'mul', 'max'), [x, partner(x)]),
    (x) => b.op(choose.of('add', 'sub', 'mul'), [partner(x), x]),
    (x) => b.add(b.mul(x, partner(x)), partner(x)),
    (x) => b.mul(x, b.input(float(x.shape.map((size) => choose.of(1, size))))),
    (x) => b.sub(x, b.op('tanh', [b.mean(x, axesOf(x))])),
    (x) => b.sub(x, b.reduce(choose.of('max', 'min'), x, axesOf(x))),
    (x) => b.mean(x, axesOf(x)),
    (x) => b.op('softmax', [x]),
    (x) => b.select(b.op('less', [b.input(float(x.shape)), 0]), x, partner(x)),
    (x) => b.reshape(x, x.shape.toReversed()),
    (x) => b.reshape(x, [sizeOf(x.shape) / x.shape.at(-1), x.shape.at(-1)]),
    (x) => (sizeOf(x.shape) === sizeOf(shape) ? b.reshape(x, shape) : x),
    (x) =>
      b.transpose(
        x,
        [...x.shape.keys()].sort(() => choose.of(-1, 1)),
      ),
    (x) => b.op('reverse', [x], { axes: axesOf(x) }),
    (x, axis = axisOf(x), start = choose.below(x.shape[axis])) => b.narrow(x, axis, start, x.shape[axis] - start),
    (x) => b.concat([x, b.broadcast(partner(x), x.shape)], axisOf(x)),
    (x) => b.op('pad', [x, 0.5], { paddings: x.shape.map(() => [choose.below(2), choose.below(2)]) }),
    (x) => b.op('cumulate', [b.mul(x, 0.1)], { kind: 'sum', axis: axisOf(x), exclusive: false, reverse: false }),
  ];
  for (let count = 5 + choose.below(20); count > 0; count--) {
    const y = moves[choose.below(choose.chance(0.5) ? 9 : moves.length)](pick());
    if (sizeOf(y.shape) <= 2 * MAX_SIZE) values.push(y);
  }
  const updates = state.map((old) => choose.of(...values.filter(({ shape }) => shape.join() === old.shape.join())));
  return b.finish([values.at(-1), pick(), pick()], updates);
}

function single(op, shapes, attrs) {
  const b = new GraphBuilder();
  return b.finish(
    b.apply(
      op,
      shapes.map((shape) => b.input(float(shape))),
      attrs,
    ),
  );
}

/** Sizes that cross the edges of tiles and of the threads' shares. */
export function product(choose) {
  const [rows, columns, depth] = [0, 1, 2].map(() => choose.of(1, 7, 33, 64, 97, 200, 258, 600));
  const [transposeA, transposeB] = [choose.chance(0.4), choose.chance(0.4)];
  if (choose.chance(0.25)) return single('linear', [[rows, depth], [depth, columns], [columns]]);
  const [left, right] =
    rows * columns * depth > 2e6 ? [[], []] : choose.of([[], []], [[3], []], [[1], [5]], [[2, 1], [3]]);
  const shapes = [
    [...left, ...(transposeA ? [depth, rows] : [rows, depth])],
    [...right, ...(transposeB ? [columns, depth] : [depth, columns])],
  ];
  return single('matMul', shapes, { transposeA, transposeB });
}

export function window(choose) {
  const kind = choose.of('conv', 'conv', 'depthwise', 'max', 'mean');
  const axes = kind !== 'depthwise' && choose.chance(0.2) ? [0, 1, 2] : [0, 1];
  const [channels, stride] = [choose.of(1, 3, 16, 35), choose.of(1, 1, 2, 3)];
  const x = [choose.of(1, 2, 5), ...axes.map(() => 5 + choose.below(axes.length > 2 ? 4 : 14)), channels];
  const [cells, sliding] = [
    axes.map(() => choose.of(1, 2, 3, 3, 5)),
    { strides: axes.map(() => stride), pad: choose.of('same', 'valid') },
  ];
  if (kind === 'max' || kind === 'mean') {
    const attrs = { ...sliding, kind, window: cells };
    return choose.of(
      single('pool', [x], attrs),
      single('poolGrad', [x, inferTypes('pool', [float(x)], attrs)[0].shape], attrs),
    );
  }
  const [attrs, filter] = [
    { ...sliding, depthwise: kind === 'depthwise' },
    [...cells, channels, kind === 'conv' ? choose.of(2, 16, 140) : choose.of(1, 1, 3)],
  ];
  const y = inferTypes('conv', [float(x), float(filter)], attrs)[0].shape;
  return choose.of(
    single('convBias', [x, filter, y.slice(-1)], attrs),
    single('convInputGrad', [y, filter], { ...attrs, shape: x }),
    single('convFilterGrad', [x, y], { ...attrs, shape: filter }),
  );
}

/** Filters of 3 by 3 with enough channels and places for Winograd's method, in Keras's layout or in PyTorch's. */
export function smallFilter(choose) {
  const [channels, outputs] = [choose.of(19, 32, 35), choose.of(21, 32, 70)];
  const attrs = { strides: choose.of([1, 1], [1, 1], [2, 2]), pad: choose.of('same', 'valid'), depthwise: false };
  const b = new GraphBuilder();
  const x = b.input(float([choose.of(2, 5), 8 + choose.below(6), 8 + choose.below(9), channels]));
  const isTransposed = choose.chance(0.5);
  const stored = b.input(float(isTransposed ? [outputs, channels, 3, 3] : [3, 3, channels, outputs]));
  const filter = isTransposed ? b.transpose(stored, [2, 3, 1, 0]) : stored;
  const y = b.op('convBias', [x, filter, b.input(float([outputs]))], attrs);
  const dFilter = b.op('convFilterGrad', [x, y], { ...attrs, shape: filter.shape });
  return b.finish([
    y,
    b.op('convInputGrad', [y, filter], { ...attrs, shape: x.shape }),
    isTransposed ? b.transpose(dFilter, [3, 2, 0, 1]) : dFilter,
  ]);
}

/** Batch norm and an activation, forward and backward, large enough for values to be computed again. */
export function normalization(choose) {
  const shape = [choose.of(1, 2), choose.of(700, 1100), choose.of(24, 32)];
  const [attrs, activation] = [{ groups: choose.of(4, shape[2]), epsilon: 1e-3 }, choose.of('relu', 'relu6')];
  const b = new GraphBuilder();
  const [x, dy, gamma, beta] = [shape, shape, [shape[2]], [shape[2]]].map((each) => b.state(float(each)));
  const [normed, deviations, inverseSpread] = b.apply('channelNorm', [x, gamma, beta], attrs);
  // Squared, as a gradient that jumps at 0 would depend on the rounding.
  const y = b.op(activation, [normed]);
  const [dx, dGamma, dBeta] = b.apply(
    'channelNormGrad',
    [b.mul(b.op(`${activation}Grad`, [b.sub(dy, b.mean(y, [1])), y]), y), deviations, inverseSpread, gamma],
    attrs,
  );
  return b.finish([dBeta], [b.sub(x, dx), choose.of(dy, y), b.op('sgd', [gamma, dGamma, 1e-3]), beta]);
}

/** Rows of a table are picked and then updated, few or many of them. */
export function embedding(choose) {
  const [size, width, count] = [choose.of(7, 3000), choose.of(1, 5, 64), choose.of(1, 300, 2000)];
  const b = new GraphBuilder();
  const table = b.state(float([size, width]));
  const indices = b.constant(
    Array.from({ length: count }, () => choose.below(choose.of(3, size))),
    [count],
    'int32',
  );
  const rows = b.op('gather', [table, indices], { axis: 0, batchDims: 0 });
  const gradient = b.op('scatterAdd', [b.op('tanh', [rows]), b.sub(indices, 1)], { size });
  return b.finish(choose.of([rows], [gradient]), [b.op('sgd', [table, gradient, 0.01])]);
}

/** Forward and backward, with enough work for several threads. */
export function recurrence(choose) {
  const [cell, gates] = choose.of(['simple', 1], ['lstm', 4], ['gru', 3], ['gruResetAfter', 3]);
  const [batch, time, features, units] = [choose.of(5, 6, 24), 9, choose.of(3, 24), choose.of(17, 24)];
  const [masked, dropped, sequence] = [0, 1, 2].map(() => choose.chance(0.5));
  const attrs = { cell, activation: 'tanh', gateActivation: 'sigmoid', masked, dropped, sequence, saves: true };
  const b = new GraphBuilder();
  const small = (...shape) => b.mul(b.input(float(shape)), 0.3);
  const flags = (...shape) => b.cast(b.input({ dtype: 'bool', shape }));
  const inputs = [
    ...[small(batch, time, features), small(features, gates * units), small(units, gates * units)],
    small(cell === 'gruResetAfter' ? 2 : 1, gates * units),
    ...(cell === 'lstm' ? [0, 1] : [0]).map(() => small(batch, units)),
    ...(masked ? [flags(batch, time)] : []),
    ...(dropped ? [flags(batch, units)] : []),
  ];
  const outputs = b.apply('recurrent', inputs, attrs);
  return b.finish([...outputs, ...b.apply('recurrentGrad', [...inputs, ...outputs], { ...attrs, forInput: true })]);
}

/** Forward and backward, with heads that lie side by side in memory, shared keys, masks and dropout. */
export function attention(choose) {
  const [batch, groups, heads] = [choose.of(1, 2), choose.of(1, 2), choose.of(1, 3)];
  const [queries, width] = [choose.of(1, 5, 64, 110), choose.of(3, 16, 40)];
  const [keys, valueWidth] = [choose.of(queries, queries, 9, 290), choose.of(width, 8)];
  const [causal, penalized, dropped] = [0, 1, 2].map(() => choose.chance(0.5));
  const b = new GraphBuilder();
  const split = (time, count, last) => b.transpose(b.input(float([batch, time, groups, count, last])), [0, 2, 3, 1, 4]);
  const inputs = [split(queries, heads, width), split(keys, 1, width), split(keys, 1, valueWidth)];
  if (penalized) inputs.push(b.input(float(choose.of([batch, 1, 1, 1, keys], [queries, keys], [queries, 1]))));
  const shape = [batch, groups, heads, queries, keys];
  if (dropped) inputs.push(b.op('dropoutMask', [b.constant([5, 7], [2], 'int32'), b.scalar(0.3)], { shape }));
  const attrs = { scale: 0.4, causal, penalized, dropped };
  const y = b.op('attention', inputs, attrs);
  return b.finish([y, ...b.apply('attentionGrad', [b.op('sin', [y]), ...inputs], attrs)]);
}

/** A language model's loss and its gradient, as a step writes them, with some labels ignored. */
export function vocabulary(choose) {
  const [rows, width, classes] = [choose.of(1, 3, 50), choose.of(5, 32), choose.of(2048, 2500)];
  const transposeB = choose.chance(0.5);
  const b = new GraphBuilder();
  const [x, kernel] = [b.input(float([rows, width])), b.input(float(transposeB ? [classes, width] : [width, classes]))];
  const labels = Array.from({ length: rows }, () => choose.of(-1, choose.below(classes), classes - 1));
  const [losses, gradient] = b.apply('crossEntropy', [
    b.matMul(x, kernel, false, transposeB),
    b.constant(labels, [rows], 'int32'),
  ]);
  const dx = b.matMul(b.mul(gradient, b.input(float([rows, 1]))), kernel, false, !transposeB);
  return b.finish(choose.of([losses], [losses, dx], [losses, dx], [dx, gradient]));
}

/** The ops that go along an axis, on floats and integers, and transforms of any length. */
export function ordering(choose) {
  const shape = shapeOf(choose).map((size) => Math.min(size, 48));
  const [b, axis] = [new GraphBuilder(), choose.below(shape.length)];
  const floats = b.input(float(shape));
  const x = choose.of(floats, b.cast(b.mul(floats, 2.5), 'int32'));
  const [exclusive, reverse] = [choose.chance(0.5), choose.chance(0.5)];
  const spectrum = b.op('fft', [b.op('complex', [floats, b.op('sin', [floats])])], { inverse: reverse });
  return b.finish([
    b.op('argMax', [x], { axis }),
    ...b.apply('topK', [x], { k: 1 + choose.below(shape.at(-1)) }),
    b.op('cumulate', [x], { kind: 'sum', axis, exclusive, reverse }),
    b.reduce(choose.of('sum', 'max', 'min'), x, [axis]),
    b.reduce('prod', floats, [axis]),
    spectrum,
  ]);
}
