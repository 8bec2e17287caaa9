const unary = (op, low, high) => (d, tf) => ({ inputs: [d.real(d.shape(), low, high)], f: (x) => tf[op](x) });

const kinked = (op, low, high) => (d, tf) => ({ inputs: [d.offGrid(d.shape(), low, high)], f: (x) => tf[op](x) });

function broadcasting(d, count) {
  const shape = d.shape();
  return d.list(count, () => d.narrowed(shape));
}

const binary = (op, low, high) => (d, tf) => ({
  inputs: broadcasting(d, 2).map((shape) => d.real(shape, low, high)),
  f: (a, b) => tf[op](a, b),
});

/** Operands that are never close to each other. */
const compared = (f) => (d, tf) => {
  const [a, b] = broadcasting(d, 2);
  return { inputs: [d.offGrid(a), d.from(b, () => d.int(-2, 2))], f: (a, b) => f(tf, a, b) };
};

/** Operands whose quotient is never close to a whole number. */
const divided = (op) => (d, tf) => {
  const [a, b] = broadcasting(d, 2);
  return { inputs: [d.from(a, () => d.pick(-1, 1, 3)), d.from(b, () => d.pick(2, -2))], f: (a, b) => tf[op](a, b) };
};

const asMask = (op) => (d, tf) => ({ inputs: [d.real(d.shape())], f: (x) => tf[op](x).toFloat().add(1).mul(x) });

const each = (names, make, ...args) => Object.fromEntries(names.split(' ').map((name) => [name, make(name, ...args)]));

export const elementwiseCases = {
  ...each('asinh atan cos cosh erf exp expm1 neg sigmoid logSigmoid sin sinh softplus square tanh', unary),
  ...each('clone onesLike zerosLike', unary),
  ...each('acos asin atanh tan', unary, -0.8, 0.8),
  ...each('log log1p reciprocal rsqrt sqrt', unary, 0.4, 3),
  ...each('abs ceil elu floor relu round selu sign step', kinked),
  ...each('add sub mul squaredDifference', binary),
  ...each('atan2 div divNoNan pow', binary, 0.5, 2),
  ...each('floorDiv mod', divided),
  ...each('isFinite isInf isNaN', asMask),
  acosh: unary('acosh', 1.3, 3),
  relu6: kinked('relu6', -3, 9),
  maximum: compared((tf, a, b) => tf.maximum(a, b)),
  minimum: compared((tf, a, b) => tf.minimum(a, b)),
  comparisons: compared((tf, a, b) => a.greaterEqual(b).logicalOr(a.equal(b)).toFloat().mul(a).add(b)),
  cast: (d) => ({ inputs: [d.offGrid(d.shape())], f: (x) => x.toInt().toFloat().mul(x.toFloat()) }),
  clipByValue: (d) => ({ inputs: [d.offGrid(d.shape())], f: (x) => x.clipByValue(-1, 1.5) }),
  wholePowers(d) {
    const exponent = d.int(0, 4);
    return { inputs: [d.from(d.shape(), () => d.int(-2, 2))], f: (x) => x.pow(exponent), exponent };
  },
  leakyRelu(d) {
    const alpha = d.pick(0, 0.2, 1.5, -0.5);
    return { inputs: [d.offGrid(d.shape())], f: (x) => x.leakyRelu(alpha), alpha };
  },
  prelu(d) {
    const shape = d.shape();
    return { inputs: [d.offGrid(shape), d.real(d.narrowed(shape))], f: (x, alpha) => x.prelu(alpha) };
  },
  addN(d, tf) {
    const shape = d.shape();
    return { inputs: d.list(d.int(1, 3), () => d.real(shape)), f: (...xs) => tf.addN([...xs, xs[0]]) };
  },
  where(d, tf) {
    const [mask, ...shapes] = broadcasting(d, 3);
    const condition = tf.tensor(d.from(mask, d.bool).values, mask, 'bool');
    return { inputs: shapes.map((shape) => d.real(shape)), f: (a, b) => tf.where(condition, a, b) };
  },
  customGrad(d, tf) {
    const f = tf.customGrad((x, save) => {
      const inner = x.sin();
      const value = inner.exp();
      save([x, inner, value]);
      return { value, gradFunc: (dy, [x, inner, value]) => dy.mul(x.cos()).mul(inner.exp().add(value).div(2)) };
    });
    return { inputs: [d.real(d.shape())], f };
  },
};
