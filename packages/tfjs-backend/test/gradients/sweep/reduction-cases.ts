const reduction = (reduce, make) => (d, tf) => {
  const shape = d.shape(0, 3);
  const [axes, keepDims] = [d.axes(shape.length), d.bool()];
  return { inputs: [make(d, shape)], f: (x) => reduce(tf, x, axes, keepDims), axes, keepDims };
};

const alongAxis = (apply, make) => (d, tf) => {
  const shape = d.shape(1).with(-1, d.int(1, 6));
  const options = [d.axis(shape.length), d.bool(), d.bool()];
  return { inputs: [make(d, shape)], f: (x) => apply(tf, x, ...options), options };
};

const real = (d, shape) => d.real(shape);
const distinct = (d, shape) => d.distinct(shape);
const withZeros = (d, shape) => d.from(shape, () => d.pick(0, 0.7, -0.9, 1.1, 1.3));

const loss = (name, low, high) => (d, tf) => {
  const shape = d.shape(1, 3);
  const [weights, reduction] = [d.narrowed(shape), d.int(0, 3)];
  return {
    inputs: [d.real(shape, 0.1, 0.3), d.real(shape, low, high), d.real(weights, 0.5, 2)],
    f: (labels, predictions, weights) => {
      const extra = name === 'meanSquaredError' || name === 'absoluteDifference' ? [] : [undefined];
      return tf.losses[name](labels, predictions, weights, ...extra, reduction);
    },
    reduction,
  };
};

export const reductionCases = {
  sum: reduction((tf, ...args) => tf.sum(...args), real),
  mean: reduction((tf, ...args) => tf.mean(...args), real),
  prod: reduction((tf, ...args) => tf.prod(...args), withZeros),
  max: reduction((tf, ...args) => tf.max(...args), distinct),
  min: reduction((tf, ...args) => tf.min(...args), distinct),
  logSumExp: reduction((tf, ...args) => tf.logSumExp(...args), real),
  variance: reduction((tf, ...args) => tf.moments(...args).variance, real),
  euclideanNorm: reduction(
    (tf, x, axes, keepDims) => tf.norm(x, 'euclidean', axes?.slice?.(0, 2) ?? axes, keepDims),
    (d, shape) => d.real(shape, 0.5, 2),
  ),
  argMax: alongAxis((tf, x, axis) => tf.argMax(x, axis).toFloat().mul(x.sum(axis)), distinct),
  argMin: alongAxis((tf, x, axis) => tf.argMin(x, axis).toFloat().mul(x.sum(axis)), distinct),
  oneHot: alongAxis((tf, x) => tf.oneHot(tf.argMax(x, -1), x.shape.at(-1) + 1).mul(x.sum(-1, true)), distinct),
  cumsum: alongAxis((tf, ...args) => tf.cumsum(...args), real),
  cumprod: alongAxis((tf, ...args) => tf.cumprod(...args), withZeros),
  softmax: alongAxis((_, x, axis) => x.softmax(axis), real),
  logSoftmax: alongAxis((tf, x, axis) => tf.logSoftmax(x, axis), real),
  topk(d, tf) {
    const shape = d.shape(1).with(-1, d.int(1, 6));
    const k = d.int(1, shape.at(-1));
    return { inputs: [d.distinct(shape)], f: (x) => tf.topk(x, k).values, k };
  },
  batchNorm(d, tf) {
    const shape = d.shape(1, 5);
    const statistics = d.pick(shape.slice(-1), d.narrowed(shape));
    const [hasOffset, hasScale] = [d.bool(), d.bool()];
    const optional = d.list(hasOffset + hasScale, () => d.real(statistics));
    return {
      inputs: [d.real(shape), d.real(statistics), d.real(statistics, 0.5, 2), ...optional],
      f: (x, mean, variance, ...rest) =>
        tf.batchNorm(x, mean, variance, hasOffset ? rest[0] : undefined, hasScale ? rest.at(-1) : undefined),
    };
  },
  localResponseNormalization(d, tf) {
    const options = [d.int(1, 3), d.pick(1, 2), d.pick(0.3, 1), d.pick(0.5, 0.75, 1)];
    const f = (x) => tf.localResponseNormalization(x, ...options);
    return { inputs: [d.real(d.shape(3, 4).with(-1, d.int(1, 6)))], f, options, firstOrderOnly: true };
  },
  softmaxCrossEntropy(d, tf) {
    const [shape, smoothing] = [d.shape(1, 3), d.pick(0, 0.2)];
    return {
      inputs: [d.real(shape, 0, 1), d.real(shape)],
      f: (labels, logits) => tf.losses.softmaxCrossEntropy(labels, logits, undefined, smoothing),
    };
  },
  sigmoidCrossEntropy: loss('sigmoidCrossEntropy', 0.2, 2),
  logLoss: loss('logLoss', 0.3, 0.7),
  huberLoss: loss('huberLoss', 0.4, 0.9),
  meanSquaredError: loss('meanSquaredError'),
  absoluteDifference: loss('absoluteDifference', 0.5, 2),
};
