import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { alignedMask, fillPadding, maskOf } from '../base/mask.ts';
import { viewOf, wrap } from '../base/patch.ts';
import { asFloat } from '../base/shapes.ts';
import { containerPrototype } from '../layers/layer-tree.ts';
import { Wiring, type Kwargs } from './wiring.ts';

type Wire = tf.SymbolicTensor;
type Measure = (targets: tf.Tensor, predictions: tf.Tensor) => tf.Tensor;

interface Model extends Pick<tf.LayersModel, 'inputs' | 'outputs'> {
  lossFunctions: Measure[];
  metricsTensors: [Measure, number][];
  testFunction: unknown;
  predictLoop(...args: unknown[]): unknown;
  makeTrainFunction(): unknown;
  makeTestFunction(): void;
  retrieveSymbolicTensors(names: string[]): Wire[];
}

const wirings = new WeakMap<object, Wiring>();

function wiringOf(model: Pick<Model, 'inputs' | 'outputs'>): Wiring {
  const known = wirings.get(model);
  if (known?.outputs.length === model.outputs.length && known.outputs.every((wire, i) => wire === model.outputs[i])) {
    return known;
  }
  return wirings.set(model, new Wiring(model.inputs, model.outputs)).get(model)!;
}

const standIns = new WeakMap<Wiring, Wire[]>();

/** tfjs's own way to run a model cannot be replaced. It is given these outputs, each one call away from the inputs. */
function standInsOf(wiring: Wiring): Wire[] {
  let results: tf.Tensor[] = [];
  const standIn = ({ dtype, shape }: Wire, index: number): Wire => {
    const apply = (inputs: tf.Tensor[], kwargs?: Kwargs): unknown =>
      (index === 0 ? (results = wiring.run(inputs, { training: false, ...kwargs })) : results)[index];
    const source = { inboundNodes: [{}], apply };
    const output = new tf.SymbolicTensor(dtype, shape, source as never, [...wiring.inputs], {}, 'output');
    return Object.assign(source, { output }).output;
  };
  return standIns.get(wiring) ?? standIns.set(wiring, wiring.outputs.map(standIn)).get(wiring)!;
}

/** A loss or a metric for each position, scaled so that its mean is that over the real positions. */
const withoutPadding =
  (measure: Measure): Measure =>
  (targets, predictions) => {
    const [values, mask] = [measure(targets, predictions), maskOf(predictions)];
    if (!mask || values.rank < mask.rank) return values;
    const share = untaped(() => tf.maximum(tf.mean(asFloat(alignedMask(mask, 0))), 1e-12));
    return tf.div(fillPadding(asFloat(values), mask), share);
  };

const forStock = (model: Model): Model => viewOf(model, { outputs: standInsOf(wiringOf(model)) });

const forFitting = (model: Model): Model =>
  viewOf(forStock(model), {
    lossFunctions: model.lossFunctions.map(withoutPadding),
    metricsTensors: model.metricsTensors.map(([metric, output]) => [withoutPadding(metric), output]),
  });

/** The states that a recurrent layer is wired with are among its inputs. No other wire can be passed by name. */
function checkedCallArgs(layer: tf.layers.Layer, inputs: unknown[], kwargs: Kwargs = {}): Kwargs {
  const entries = Object.entries(kwargs).filter(([name, value]) => {
    const wires = [value].flat().filter((each) => each instanceof tf.SymbolicTensor);
    if (wires.every((wire) => inputs.includes(wire))) return wires.length === 0;
    throw new TypeError(
      `Layer ${layer.name} got a symbolic tensor as its argument "${name}". Only inputs can be wired.`,
    );
  });
  return Object.fromEntries(entries);
}

/** Runs models by our own walk over their layers, in `apply`, `predict`, `execute`, `fit` and `evaluate`. */
export function replaceExecution(): void {
  function call(this: tf.LayersModel, inputs: tf.Tensor | tf.Tensor[], kwargs?: Kwargs): tf.Tensor[] {
    return wiringOf(this).run([inputs].flat(), kwargs ?? {});
  }
  containerPrototype.call = call;
  wrap(
    tf.layers.Layer.prototype,
    'apply',
    (stock) =>
      function (inputs, kwargs) {
        const list = [inputs].flat();
        return stock.call(
          this,
          inputs,
          list[0] instanceof tf.Tensor ? kwargs : checkedCallArgs(this, list, kwargs ?? {}),
        );
      },
  );

  const prototype = tf.LayersModel.prototype as unknown as Model;
  const { predictLoop, makeTrainFunction, makeTestFunction, retrieveSymbolicTensors } = prototype;
  prototype.predictLoop = function (this: Model, ...args) {
    return predictLoop.apply(forStock(this), args);
  };
  prototype.makeTrainFunction = function (this: Model) {
    return makeTrainFunction.call(forFitting(this));
  };
  prototype.makeTestFunction = function (this: Model) {
    const view = forFitting(this);
    makeTestFunction.call(view);
    this.testFunction = view.testFunction;
  };
  prototype.retrieveSymbolicTensors = function (this: Model, names) {
    return standInsOf(new Wiring(this.inputs, retrieveSymbolicTensors.call(this, names)));
  };

  // A sequential model runs a hidden one, which stock tfjs keeps when the layers change.
  for (const change of ['add', 'pop'] as const) {
    wrap(
      tf.Sequential.prototype as unknown as Record<typeof change, (layer?: unknown) => void>,
      change,
      (stock) =>
        function (layer) {
          stock.call(this, layer);
          Object.assign(this, { model: undefined, built: false });
        },
    );
  }
}
