function matrices(d, batch) {
  const [[rows, inner, columns], transposeA, transposeB] = [d.ints(3, 1, 3), d.bool(), d.bool()];
  const a = d.real([...d.narrowed(batch), ...(transposeA ? [inner, rows] : [rows, inner])]);
  const b = d.real([...d.narrowed(batch), ...(transposeB ? [columns, inner] : [inner, columns])]);
  return { a, b, transposeA, transposeB, columns };
}

/** A window, and an input and options that it fits. */
function sliding(d, axes, { mayDilate = true, mayPad = true, isSquare = false } = {}) {
  const window = d.ints(axes, 1, 3);
  const steps = isSquare ? Array(axes).fill(d.int(1, 3)) : d.ints(axes, 1, 3);
  const ones = Array(axes).fill(1);
  const [strides, dilations] = mayDilate && d.bool() ? [ones, steps] : [steps, ones];
  const size = window.map((extent, i) => (extent - 1) * dilations[i] + d.int(1, axes === 3 ? 2 : 4));
  const pairs = [[0, 0], ...window.map((extent) => d.ints(2, 0, extent - 1)), [0, 0]];
  const pad = d.pick('valid', 'same', ...(mayPad ? [Math.min(...window) - 1, pairs] : []));
  return { window, strides, dilations, size, pad, batch: d.int(1, 2), channels: d.int(1, 2), filters: d.int(1, 3) };
}

const operands = (d, { batch, size, channels, window, filters }) => [
  d.real([batch, ...size, channels]),
  d.real([...window, channels, filters]),
];

const convolution = (op, axes, options) => (d, tf) => {
  const s = sliding(d, axes, options);
  return { inputs: operands(d, s), f: (x, w) => tf[op](x, w, s.strides, s.pad, undefined, s.dilations), s };
};

const transposed = (op, axes) => (d, tf) => {
  const s = sliding(d, axes, { mayDilate: false });
  const [x, filter] = operands(d, s);
  const y = tf[op](tf.zeros(x.shape), tf.zeros(filter.shape), s.strides, s.pad);
  return { inputs: [d.real(y.shape), filter], f: (y, w) => tf[`${op}Transpose`](y, w, x.shape, s.strides, s.pad), s };
};

const pooling = (op, axes) => (d, tf) => {
  const s = sliding(d, axes, { mayDilate: false });
  const rounding = s.pad === 0 && s.strides.every((stride, i) => stride <= s.window[i]) ? 'ceil' : undefined;
  const input = d.distinct([s.batch, ...s.size, s.channels]);
  return { inputs: [input], f: (x) => tf[op](x, s.window, s.strides, s.pad, rounding), s };
};

const smooth = (d) => d.pick(undefined, 'linear', 'sigmoid');

export const productCases = {
  matMul(d, tf) {
    const { a, b, transposeA, transposeB } = matrices(d, d.shape(0, 3));
    return { inputs: [a, b], f: (a, b) => tf.matMul(a, b, transposeA, transposeB), transposeA, transposeB };
  },
  fusedMatMul(d, tf) {
    const [{ a, b, columns, ...flags }, activation] = [matrices(d, d.shape(0, 1)), smooth(d)];
    const f = (a, b, bias) => tf.fused.matMul({ a, b, bias, activation, ...flags });
    return { inputs: [a, b, d.real(d.narrowed([1, columns]))], f, flags, activation };
  },
  dot(d, tf) {
    const inputs = [d.real([...d.shape(0, 1), 3]), d.real([3, ...d.shape(0, 1)])];
    return { inputs, f: (a, b) => tf.dot(a, b) };
  },
  einsum(d, tf) {
    const sizes = Object.fromEntries([...'ijkl'].map((label) => [label, d.int(1, 3)]));
    const terms = d.list(d.int(1, 3), () => d.list(d.int(0, 3), () => d.pick(...'ijkl')));
    const [batch, dots] = d.pick([[], ''], [d.shape(1, 2), '...']);
    const output = d.shuffled([...new Set(terms.flat())]).filter(d.bool);
    const equation = terms.map((term) => dots + term.join('')).join() + d.pick(`->${dots}${output.join('')}`, '');
    const inputs = terms.map((term) => d.real([...d.narrowed(batch), ...term.map((label) => sizes[label])]));
    return { inputs, f: (...xs) => tf.einsum(equation, ...xs), equation };
  },
  conv1d(d, tf) {
    const s = sliding(d, 1);
    const pad = Array.isArray(s.pad) ? 'causal' : s.pad;
    return { inputs: operands(d, s), f: (x, w) => tf.conv1d(x, w, s.strides[0], pad, 'NWC', s.dilations[0]), s };
  },
  conv2d: convolution('conv2d', 2),
  conv3d: convolution('conv3d', 3),
  depthwiseConv2d: convolution('depthwiseConv2d', 2, { isSquare: true }),
  conv2dTranspose: transposed('conv2d', 2),
  conv3dTranspose: transposed('conv3d', 3),
  channelsFirstConv2d(d, tf) {
    const s = sliding(d, 2, { mayPad: false });
    const inputs = operands(d, s).with(0, d.real([s.batch, s.channels, ...s.size]));
    return { inputs, f: (x, w) => tf.conv2d(x, w, s.strides, s.pad, 'NCHW', s.dilations), s };
  },
  fusedConvolutions(d, tf) {
    const [s, op, activation] = [sliding(d, 2, { isSquare: true }), d.pick('conv2d', 'depthwiseConv2d'), smooth(d)];
    const bias = d.real([op === 'conv2d' ? s.filters : s.filters * s.channels]);
    const { strides, pad, dilations } = s;
    const f = (x, filter, bias) => tf.fused[op]({ x, filter, bias, strides, pad, dilations, activation });
    return { inputs: [...operands(d, s), bias], f, s, op };
  },
  separableConv2d(d, tf) {
    const s = sliding(d, 2, { isSquare: true, mayPad: false });
    const inputs = [...operands(d, s), d.real([1, 1, s.channels * s.filters, 2])];
    return { inputs, f: (x, depth, point) => tf.separableConv2d(x, depth, point, s.strides, s.pad, s.dilations), s };
  },
  dilation2d(d, tf) {
    const s = sliding(d, 2, { mayPad: false });
    const filter = d.from([...s.window, s.channels], () => 0);
    const f = (x, w) => tf.dilation2d(x, w, s.strides, s.pad, s.dilations);
    return { inputs: [d.distinct([s.batch, ...s.size, s.channels]), filter], f, s, firstOrderOnly: true };
  },
  maxPool: pooling('maxPool', 2),
  avgPool: pooling('avgPool', 2),
  maxPool3d: pooling('maxPool3d', 3),
  avgPool3d: pooling('avgPool3d', 3),
  dilatedPool(d, tf) {
    const [s, type] = [sliding(d, 2, { mayPad: false }), d.pick('avg', 'max')];
    const input = d.distinct([s.batch, ...s.size, s.channels]);
    return { inputs: [input], f: (x) => tf.pool(x, s.window, type, s.pad, s.dilations, s.strides), s, type };
  },
};
