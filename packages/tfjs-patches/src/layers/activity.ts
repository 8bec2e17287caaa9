import * as tf from '@tensorflow/tfjs';
import { engine, retain } from '../base/engine.ts';
import { wrap } from '../base/patch.ts';
import { asFloat } from '../base/shapes.ts';
import { amend, described, parsed, takeOptions } from './options.ts';
import { stockLayers } from './stock-layers.ts';

type Layer = tf.layers.Layer;

// A penalty on a layer's outputs waits on the gradient tape, which frees it, until the layer's `losses` are asked for.
const NODE = 'activityPenalty';

/** Notes the penalty on the outputs of one call, for each sample, if a gradient is being taken. */
export function noteActivity(layer: Layer, outputs: tf.Tensor | tf.Tensor[]): void {
  if (!layer.activityRegularizer || !engine().isTapeOn()) return;
  tf.tidy(() => {
    const saved = [outputs]
      .flat()
      .map((y) => retain(tf.div(layer.activityRegularizer.apply(asFloat(y)), y.shape[0] || 1)));
    engine().state.activeTape!.push({ kernelName: NODE, attrs: layer, inputs: {}, outputs: [], saved });
  });
}

const penalties = new WeakMap<Layer, () => tf.Scalar>();

/** For a layer with an activity regularizer, the function that sums what its calls have noted. */
export function activityPenalties(layer: Layer): (() => tf.Scalar)[] {
  if (!layer.activityRegularizer) return [];
  const sum = (): tf.Scalar =>
    (engine().state.activeTape ?? [])
      .flatMap(({ kernelName, attrs, saved }) => (kernelName === NODE && attrs === layer ? saved : []))
      .reduce<tf.Scalar>((total, penalty) => tf.add(total, penalty!), tf.scalar(0));
  if (!penalties.has(layer)) penalties.set(layer, () => tf.tidy(sum));
  return [penalties.get(layer)!];
}

/** Lets every layer take an `activityRegularizer`. */
export function honourActivityRegularizers(): void {
  for (const className of stockLayers.keys()) {
    if (/Cells?$|^InputLayer$/.test(className)) continue;
    takeOptions(className, 'activityRegularizer');
    amend(className, (options, make) => {
      const given = options.activityRegularizer;
      return Object.assign(make(options), given ? { activityRegularizer: parsed('Regularizer', given) } : {});
    });
  }
  const { prototype } = tf.layers.Layer;
  wrap(
    prototype,
    'getConfig',
    (stock) =>
      function () {
        const { activityRegularizer } = this;
        return {
          ...stock.call(this),
          ...(activityRegularizer && { activityRegularizer: described(activityRegularizer) }),
        };
      },
  );
  wrap(
    prototype,
    'apply',
    (stock) =>
      function (inputs, kwargs) {
        const { activityRegularizer } = this;
        if (!activityRegularizer) return stock.call(this, inputs, kwargs);
        // The stock method throws if it sees one.
        Object.assign(this, { activityRegularizer: null });
        let outputs;
        try {
          outputs = stock.call(this, inputs, kwargs);
        } finally {
          Object.assign(this, { activityRegularizer });
        }
        if ([outputs].flat()[0] instanceof tf.Tensor) noteActivity(this, outputs as tf.Tensor);
        return outputs;
      },
  );
}
