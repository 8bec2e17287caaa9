import { sizeOf } from './draw.ts';

/** An op of one input, whose other arguments are drawn to suit the input's shape. */
const moving = (op, lowRank, highRank, drawArguments) => (d, tf) => {
  const shape = d.shape(lowRank, highRank);
  const args = drawArguments(d, shape);
  return { inputs: [d.real(shape)], f: (x) => (tf[op] ?? tf.image[op])(x, ...args), args };
};

const indexTensor = (d, tf, shape, bound) =>
  tf.tensor(d.from(shape, (i) => d.int(0, bound(i) - 1)).values, shape, 'int32');

/** Index tuples into the first axes of a shape, and the shape of the slices that they pick. */
function tuples(d, tf, shape) {
  const [length, outer] = [d.int(1, shape.length), d.shape(1, 2)];
  const indices = indexTensor(d, tf, [...outer, length], (i) => shape[i % length]);
  return { indices, picked: [...outer, ...shape.slice(length)] };
}

const resizing = (op) => (d, tf) => {
  const shape = [...d.shape(0, 1), ...d.ints(2, 1, 5), d.int(1, 2)];
  const args = [d.ints(2, 1, 7), ...d.pick([false, false], [true, false], [false, true])];
  return { inputs: [d.real(shape)], f: (x) => tf.image[op](x, ...args), args };
};

/** Uses some of the parts, so that the others get no gradient. */
const someOf = (tf, parts, skip) => tf.concat(parts.slice(Math.min(skip, parts.length - 1)).map((x) => x.flatten()));

export const layoutCases = {
  reshape: moving('reshape', 0, 4, (d, shape) => [[...d.shuffled(shape).slice(1), -1]]),
  expandDims: moving('expandDims', 0, 4, (d, shape) => [d.axis(shape.length + 1)]),
  squeeze: moving('squeeze', 0, 4, () => []),
  transpose: moving('transpose', 0, 5, (d, shape) => [d.pick(undefined, d.shuffled([...shape.keys()]))]),
  reverse: moving('reverse', 1, 4, (d, shape) => [d.axes(shape.length)]),
  flipLeftRight: moving('flipLeftRight', 4, 4, () => []),
  tile: moving('tile', 1, 5, (d, shape) => [d.ints(shape.length, 1, shape.length > 3 ? 2 : 3)]),
  broadcastTo: moving('broadcastTo', 0, 3, (d, shape) => [[...d.shape(0, 2), ...shape.map((n) => (n > 1 ? n : 2))]]),
  pad: moving('pad', 1, 4, (d, shape) => [shape.map(() => d.ints(2, 0, 2)), d.pick(0, 1)]),
  mirrorPad: moving('mirrorPad', 1, 4, (d, shape) => {
    const mode = d.pick('reflect', 'symmetric');
    return [shape.map((size) => d.ints(2, 0, mode === 'reflect' ? size - 1 : Math.min(size, 2))), mode];
  }),
  slice: moving('slice', 1, 4, (d, shape) => {
    const begin = shape.map((size) => d.int(0, size - 1));
    return [begin, begin.map((start, i) => d.pick(-1, d.int(1, shape[i] - start))).slice(0, d.int(1, shape.length))];
  }),
  stridedSlice: moving('stridedSlice', 1, 4, (d, shape) => {
    const sliced = shape.slice(0, d.int(1, shape.length));
    const strides = sliced.map(() => d.pick(1, 2, -1, -2));
    const begin = sliced.map((size) => d.int(-size, size - 1));
    const end = sliced.map((size, i) => (strides[i] > 0 ? size : -size - 1));
    const mask = () => d.pick(0, d.int(0, 2 ** sliced.length - 1));
    const shrink = strides[0] > 0 ? d.int(0, 1) : 0;
    return d.pick(
      [begin, end, strides, mask(), mask(), 0, 0, shrink],
      [[0, 0], [0, 0], [1, 1], 0, 0, 1, 2],
      [[0], [1]],
    );
  }),
  concat(d, tf) {
    const shape = d.shape(1);
    const axis = d.axis(shape.length);
    const inputs = d.list(d.int(1, 3), () => d.real(shape.with(axis, d.int(1, 3))));
    return { inputs, f: (...xs) => tf.concat(xs, axis), axis };
  },
  stack(d, tf) {
    const shape = d.shape(0, 3);
    const axis = d.axis(shape.length + 1);
    return { inputs: d.list(d.int(1, 3), () => d.real(shape)), f: (...xs) => tf.stack(xs, axis), axis };
  },
  split(d, tf) {
    const [shape, sizes, skip] = [d.shape(1), d.shape(1, 3), d.int(0, 1)];
    const axis = d.axis(shape.length);
    const total = sizes.reduce((sum, size) => sum + size);
    const splits = d.pick(sizes, sizes.with(0, -1), total);
    const f = (x) => someOf(tf, tf.split(x, splits, axis), skip);
    return { inputs: [d.real(shape.with(axis, total))], f, splits, axis };
  },
  unstack(d, tf) {
    const [shape, skip] = [d.shape(1), d.int(0, 1)];
    const axis = d.axis(shape.length);
    return { inputs: [d.real(shape)], f: (x) => someOf(tf, tf.unstack(x, axis), skip), axis };
  },
  spaceToBatchND(d, tf) {
    const block = d.shape(1, 2);
    const paddings = block.map((size) => d.ints(2, 0, size - 1));
    const shape = [d.int(1, 2), ...block.map((size, i) => 2 * size - paddings[i][0] - paddings[i][1]), 2];
    return { inputs: [d.real(shape)], f: (x) => tf.spaceToBatchND(x, block, paddings), block, paddings };
  },
  batchToSpaceND(d, tf) {
    const block = d.shape(1, 2);
    const crops = block.map((size) => d.ints(2, 0, size - 1));
    const shape = [d.int(1, 2) * sizeOf(block), ...block.map(() => 2), 2];
    return { inputs: [d.real(shape)], f: (x) => tf.batchToSpaceND(x, block, crops), block, crops };
  },
  depthToSpace(d, tf) {
    const block = d.int(2, 3);
    return { inputs: [d.real([...d.ints(3, 1, 2), d.int(1, 2) * block ** 2])], f: (x) => tf.depthToSpace(x, block) };
  },
  gather(d, tf) {
    const shape = d.shape(1);
    const axis = d.axis(shape.length);
    const batchDims = d.int(0, (axis + shape.length) % shape.length);
    const indices = indexTensor(d, tf, [...shape.slice(0, batchDims), ...d.shape(0, 2)], () => shape.at(axis));
    return { inputs: [d.real(shape)], f: (x) => tf.gather(x, indices, axis, batchDims), axis, batchDims };
  },
  unsortedSegmentSum(d, tf) {
    const shape = d.shape(1, 3).with(0, d.int(1, 5));
    const ids = tf.tensor1d(d.ints(shape[0], -1, 2), 'int32');
    return { inputs: [d.real(shape)], f: (x) => tf.unsortedSegmentSum(x, ids, 3) };
  },
  gatherND(d, tf) {
    const shape = d.shape(1, 3);
    const { indices } = tuples(d, tf, shape);
    return { inputs: [d.real(shape)], f: (x) => tf.gatherND(x, indices), indices: indices.shape };
  },
  scatterND(d, tf) {
    const shape = d.shape(1, 3);
    const { indices, picked } = tuples(d, tf, shape);
    return { inputs: [d.real(picked)], f: (x) => tf.scatterND(indices, x, shape), shape, indices: indices.shape };
  },
  tensorScatterUpdate(d, tf) {
    const shape = d.shape(1, 3);
    const { indices, picked } = tuples(d, tf, shape);
    return { inputs: [d.real(shape), d.real(picked)], f: (x, updates) => tf.tensorScatterUpdate(x, indices, updates) };
  },
  resizeBilinear: resizing('resizeBilinear'),
  resizeNearestNeighbor: resizing('resizeNearestNeighbor'),
};
