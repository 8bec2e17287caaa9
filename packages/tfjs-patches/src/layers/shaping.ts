import * as tf from '@tensorflow/tfjs';
import { stockClass, viewOf, wrap } from '../base/patch.ts';
import { inputShapes, onlyInput } from './layer-inputs.ts';
import { amend, requireOneOf } from './options.ts';

type Layer = tf.layers.Layer;

/** Makes `reshape` work out its unknown size, and `flatten` take what is flat already. */
export function repairReshaping(): void {
  wrap(
    stockClass<Layer>('Reshape').prototype,
    'computeOutputShape',
    (stock) =>
      function (shapes) {
        // Stock gives up if any size is unknown, even the batch's.
        const shape = inputShapes(shapes)[0]!;
        return (stock.call(this, shape.with(0, 1)) as tf.Shape).with(0, shape[0]!);
      },
  );
  amend('Flatten', (options, make) => Object.assign(make(options), { inputSpec: [{ minNDim: 2 }] }));
}

/** Keeps an embedding's table in floats when `dtype` describes its tokens. */
export function repairEmbedding(): void {
  // Loading sets it, so that the configuration would change.
  amend('Embedding', (options, make) =>
    Object.assign(make(options), options.dtype || options.inputDType ? {} : { dtype: 'float32' }),
  );
  wrap(
    stockClass<Layer & { embeddings: unknown }>('Embedding').prototype,
    'build',
    (stock) =>
      function (shapes) {
        const view = viewOf(this, { dtype: 'float32' });
        stock.call(view, shapes);
        Object.assign(this, { embeddings: view.embeddings, built: true });
      },
  );
}

interface Encoding extends Layer {
  numTokens: number;
  outputMode: string;
}

/** Makes category encoding work in a model, and on every backend. */
export function repairCategoryEncoding(): void {
  const { prototype } = stockClass<Encoding>('CategoryEncoding');
  amend('CategoryEncoding', (options, make) => {
    const layer = make(options);
    requireOneOf(layer, 'outputMode', ['oneHot', 'multiHot', 'count']);
    return layer;
  });
  prototype.computeOutputShape = function (this: Encoding, shapes) {
    const shape = inputShapes(shapes)[0]!;
    const addsAxis = this.outputMode === 'oneHot' && (shape.length < 2 || shape.at(-1) !== 1);
    return [...(addsAxis ? shape : shape.slice(0, -1)), this.numTokens];
  };
  prototype.call = function (this: Encoding, inputs, kwargs) {
    const x = onlyInput(this, inputs);
    const { numTokens, outputMode } = this;
    const weights = kwargs?.countWeights as tf.Tensor | undefined;
    if (weights && outputMode !== 'count')
      throw new Error(`Layer ${this.name}: countWeights needs outputMode 'count'.`);
    return tf.tidy(() => {
      // The look-up refuses a token that is out of range, and reads nothing back.
      const tokens = tf.gather(tf.range(0, numTokens, 1, 'int32'), tf.cast(tf.reshape(x, [x.size]), 'int32'));
      const rows = tf.reshape(
        tf.cast(tf.equal(tf.expandDims(tokens, 1), tf.range(0, numTokens, 1, 'int32')), 'float32'),
        [...x.shape, numTokens],
      );
      if (outputMode === 'oneHot' || x.rank === 0)
        return tf.reshape(rows, this.computeOutputShape(x.shape) as number[]);
      const counts = tf.sum(weights ? tf.mul(rows, tf.expandDims(weights, -1)) : rows, x.rank - 1);
      return outputMode === 'count' ? counts : tf.minimum(counts, 1);
    });
  };
}
