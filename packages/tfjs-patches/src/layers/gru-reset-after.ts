import * as tf from '@tensorflow/tfjs';
import { stockClass, viewOf, wrap } from '../base/patch.ts';
import { asFloat } from '../base/shapes.ts';
import { internals } from './layer-tree.ts';
import { amend, takeOptions } from './options.ts';
import { maskFor, type Cell } from './recurrent-cell.ts';

type Masked = Cell & Partial<Record<'dropoutMask' | 'recurrentDropoutMask', tf.Tensor | null>>;

/** Lets a GRU apply its reset gate after the recurrent product, which then has a bias of its own, as in Keras. */
export function honourResetAfter(): void {
  for (const className of ['GRU', 'GRUCell']) {
    takeOptions(className, 'resetAfter');
    // The stock constructor refuses the option, so it is set afterwards.
    amend(className, ({ resetAfter, ...options }, make) => {
      const made = make(options);
      Object.assign(made instanceof tf.RNN ? made.cell : made, { resetAfter: Boolean(resetAfter) });
      return made;
    });
  }

  const { prototype } = stockClass<Masked>('GRUCell');
  wrap(
    prototype,
    'getConfig',
    (stock) =>
      function () {
        return { ...stock.call(this), resetAfter: Boolean(this.resetAfter) };
      },
  );
  wrap(
    prototype,
    'build',
    (stock) =>
      function (shape) {
        if (!this.resetAfter) return stock.call(this, shape);
        const addWeight = (name: string, size: number[], ...rest: unknown[]): unknown =>
          internals(this).addWeight(name, name === 'bias' ? [2, ...size] : size, ...rest);
        const view = viewOf(this, { addWeight });
        stock.call(view, shape);
        Object.assign(this, {
          kernel: view.kernel,
          recurrentKernel: view.recurrentKernel,
          bias: view.bias,
          built: true,
        });
      },
  );
  prototype.call = function (this: Masked, inputs, kwargs) {
    return tf.tidy(() => step(this, inputs as tf.Tensor[], kwargs.training as boolean));
  };
}

/** One step, for a cell in a stack. A layer of its own runs as one op. Dropout spares the state that is carried on. */
function step(cell: Masked, [input, hidden]: tf.Tensor[], training: boolean): tf.Tensor[] {
  const dropped = (x: tf.Tensor, field: 'dropoutMask' | 'recurrentDropoutMask', rate: number): tf.Tensor => {
    const mask = cell[field] ?? maskFor(cell, x.shape, rate, training);
    return mask ? tf.mul(x, (cell[field] = tf.keep(mask))) : x;
  };
  const x = dropped(asFloat(input!), 'dropoutMask', cell.dropout);
  const state = dropped(hidden!, 'recurrentDropoutMask', cell.recurrentDropout);
  const [bias, recurrentBias] = cell.bias ? tf.unstack(tf.reshape(cell.bias.read(), [-1, 3 * cell.units])) : [];
  const sums = (factor: tf.Tensor, kernel: tf.LayerVariable, shift?: tf.Tensor): tf.Tensor[] =>
    tf.split(tf.add(tf.matMul(factor, kernel.read()), shift ?? 0), 3, 1);
  const fromInput = sums(x, cell.kernel, bias);
  const fromState = sums(state, cell.recurrentKernel, recurrentBias);
  const [update, reset] = [0, 1].map((i) => cell.recurrentActivation!.apply(tf.add(fromInput[i]!, fromState[i]!)));
  const recalled = cell.resetAfter
    ? tf.mul(reset!, fromState[2]!)
    : tf.matMul(tf.mul(reset!, state), tf.slice(cell.recurrentKernel.read(), [0, 2 * cell.units]));
  const candidate = cell.activation.apply(tf.add(fromInput[2]!, recalled));
  const next = tf.add(tf.mul(update!, tf.sub(hidden!, candidate)), candidate);
  return [next, next];
}
