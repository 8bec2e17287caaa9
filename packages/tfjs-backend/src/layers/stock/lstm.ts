import * as tf from '@tensorflow/tfjs';
import { isNative } from '../../native/binding.ts';
import { dropout } from '../../random/dropout.ts';
import { lstm, type LstmOptions } from '../ops/lstm.ts';
import { asFloat } from '../ops/shapes.ts';
import { stockClass, wrap } from './patch.ts';

interface Cell {
  units: number;
  activation: tf.serialization.Serializable;
  recurrentActivation: tf.serialization.Serializable;
  dropout: number;
  recurrentDropout: number;
  dropoutFunc?: unknown;
  kernel: tf.LayerVariable;
  recurrentKernel: tf.LayerVariable;
  bias: tf.LayerVariable | null;
}

interface CallOptions {
  training?: boolean;
  mask?: tf.Tensor | null;
  initialState?: tf.Tensor[] | null;
}

const GATES: Record<string, LstmOptions['gate'] | undefined> = { sigmoid: 'sigmoid', hardSigmoid: 'clip' };

/** Runs an LSTM layer as one step on the tape, where its options allow. */
export function fuseLstm(): void {
  wrap(
    tf.RNN.prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        const [x, ...others] = [inputs].flat();
        if (others.length > 0 || !canFuse(this, x!, kwargs ?? {})) return stock.call(this, inputs, kwargs);
        return tf.tidy(() => run(this, x!, kwargs ?? {}));
      },
  );
}

function canFuse(layer: tf.RNN, x: tf.Tensor, { training, mask, initialState }: CallOptions): boolean {
  if (Object.getPrototypeOf(layer.cell) !== stockClass('LSTMCell').prototype) return false;
  const cell = layer.cell as unknown as Cell;
  const fits = (state: tf.Tensor): boolean => tf.util.arraysEqual(state.shape, [x.shape[0]!, cell.units]);
  return (
    isNative() &&
    tf.engine().state.gradientDepth <= 1 &&
    x.rank === 3 &&
    x.size > 0 &&
    !mask &&
    !layer.stateful &&
    (!initialState || (initialState.length === 2 && initialState.every(fits))) &&
    cell.activation.getClassName() === 'tanh' &&
    GATES[cell.recurrentActivation.getClassName()] !== undefined &&
    !(training && (cell.recurrentDropout > 0 || cell.dropout >= 1 || cell.dropoutFunc))
  );
}

function run(layer: tf.RNN, input: tf.Tensor, { training, initialState }: CallOptions): tf.Tensor | tf.Tensor[] {
  const cell = layer.cell as unknown as Cell;
  const [batch, time, features] = input.shape as [number, number, number];
  const gate = GATES[cell.recurrentActivation.getClassName()]!;

  let x = asFloat(input);
  if (training && cell.dropout > 0) x = dropout(x, cell.dropout, [batch, 1, features]);
  if (layer.goBackwards) x = tf.reverse(x, 1);
  // A feature that is always 1 makes the bias part of the product.
  x = tf.concat([tf.transpose(x, [1, 2, 0]), tf.fill([time, 1, batch], 1)], 1);
  const [hidden, state] = [0, 1].map((i) =>
    initialState ? tf.transpose(initialState[i]!) : tf.fill([cell.units, batch], 0),
  );
  const options = { gate, allSteps: layer.returnSequences, withCell: layer.returnState };
  const states = lstm({ x, weights: joinedWeights(cell, gate), hidden: hidden!, cell: state! }, options);

  const steps = layer.returnSequences ? time : 1;
  const at = (index: number): tf.Tensor => tf.transpose(tf.reshape(tf.slice(states, index, 1), [cell.units, batch]));
  const output = layer.returnSequences
    ? tf.transpose(layer.returnState ? tf.slice(states, 0, time) : states, [2, 0, 1])
    : at(0);
  return layer.returnState ? [output, at(steps - 1), at(steps)] : output;
}

/** All the cell's weights as `lstm` takes them. tfjs orders the gates input, forget, candidate, output. */
function joinedWeights({ units, kernel, bias, recurrentKernel }: Cell, gate: LstmOptions['gate']): tf.Tensor {
  const shift = bias ? tf.reshape(bias.read(), [1, 4 * units]) : tf.zeros([1, 4 * units]);
  const [input, forget, candidate, output] = tf.split(
    tf.transpose(tf.concat([kernel.read(), shift, recurrentKernel.read()])),
    4,
  );
  if (gate === 'sigmoid') return tf.concat([input!, forget!, output!, candidate!]);
  // The hard sigmoid clips 0.2 z + 0.5.
  const offsets = tf.tensor1d(
    Float32Array.from({ length: input!.shape[1]! }, (_, i) => (i === kernel.shape[0] ? 0.5 : 0)),
  );
  return tf.concat([tf.add(tf.mul(tf.concat([input!, forget!, output!]), 0.2), offsets), candidate!]);
}
