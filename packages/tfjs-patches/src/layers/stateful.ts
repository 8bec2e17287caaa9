import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { stockClass, viewOf, wrap } from '../base/patch.ts';
import { family, internals } from './layer-tree.ts';

type Stateful = Pick<tf.RNN, 'stateful' | 'resetStates' | 'setStates'> & { states_: tf.Variable[] | null };

/** The variables that hold the states of the stateful layers in a model, in a fixed order. */
export function recurrentStates(model: tf.layers.Layer): tf.Variable[] {
  return [...family(model)].flatMap((layer) =>
    layer instanceof tf.RNN && layer.stateful ? ((layer as unknown as Stateful).states_ ?? []) : [],
  );
}

/** Keeps a stateful layer's states in variables. Stock layers keep new tensors, and in training never free the old. */
export function keepStatesInVariables(): void {
  const { prototype } = tf.RNN as unknown as { prototype: Stateful };
  const convolutional = Object.getPrototypeOf(stockClass<Stateful>('ConvLSTM2D').prototype) as Stateful;
  for (const owner of [prototype, convolutional]) {
    wrap(
      owner,
      'resetStates',
      (stock) =>
        function (given) {
          untaped(() => {
            // The stock method checks the shapes, and makes the zeros.
            const view = viewOf(this, { states_: this.states_?.map((state) => tf.clone(state)) ?? null });
            stock.call(view, given, false);
            const states = view.states_!;
            if (this.states_) this.states_.forEach((variable, index) => variable.assign(states[index]!));
            else this.states_ = states.map((state) => tf.variable(state, false));
            tf.dispose(states);
          });
        },
    );
  }

  function setStates(this: Stateful, states: tf.Tensor[] | null): void {
    if (this.stateful && this.states_) this.resetStates(states ?? undefined);
    else this.states_ = states as tf.Variable[];
  }
  prototype.setStates = setStates;
  Object.defineProperty(prototype, 'states', { set: setStates });
  wrap(
    internals(tf.layers.Layer.prototype),
    'disposeWeights',
    (stock) =>
      function () {
        tf.dispose(recurrentStates(this as unknown as tf.layers.Layer));
        return stock.call(this);
      },
  );
}
