import * as tf from '@tensorflow/tfjs';
import { stockClass, viewOf, wrap } from '../base/patch.ts';
import { replaceMembers } from '../base/replace-functions.ts';
import { internals } from './layer-tree.ts';
import { maskFor, type Cell } from './recurrent-cell.ts';

type Make = (options: { resetAfter?: boolean }) => tf.layers.Layer;
type Masked = Cell & Partial<Record<'dropoutMask' | 'recurrentDropoutMask', tf.Tensor | null>>;

/** The stock constructor refuses the option, so it is set afterwards. */
const honouring =
  (make: Make): Make =>
  ({ resetAfter, ...options }) => {
    const made = make(options);
    return (Object.assign(made instanceof tf.RNN ? made.cell : made, { resetAfter: Boolean(resetAfter) }), made);
  };

/** Lets a GRU apply its reset gate after the recurrent product, which then has a bias of its own, as in Keras. */
export function honourResetAfter(): void {
  replaceMembers('layers', {
    gru: honouring(tf.layers.gru as unknown as Make),
    gruCell: honouring(tf.layers.gruCell as unknown as Make),
  });
  for (const name of ['GRU', 'GRUCell']) {
    const Class = stockClass(name) as unknown as tf.serialization.SerializableConstructor<tf.layers.Layer>;
    const { fromConfig } = Class;
    Class.fromConfig = (Made, config) =>
      honouring((options) => fromConfig(Made, options) as tf.layers.Layer)(config) as never;
    tf.serialization.SerializationMap.register(Class);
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
  wrap(
    prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        return this.resetAfter
          ? tf.tidy(() => step(this, inputs as tf.Tensor[], kwargs.training as boolean))
          : stock.call(this, inputs, kwargs);
      },
  );
}

/** One step, for a cell in a stack. A layer of its own runs as one op. */
function step(cell: Masked, inputs: tf.Tensor[], training: boolean): tf.Tensor[] {
  const dropped = (x: tf.Tensor, field: 'dropoutMask' | 'recurrentDropoutMask', rate: number): tf.Tensor => {
    const mask = cell[field] ?? maskFor(cell, x.shape, rate, training);
    return mask ? tf.mul(x, (cell[field] = tf.keep(mask))) : x;
  };
  const x = dropped(inputs[0]!, 'dropoutMask', cell.dropout);
  const hidden = dropped(inputs[1]!, 'recurrentDropoutMask', cell.recurrentDropout);
  const biases = cell.bias ? tf.unstack(cell.bias.read()) : [0, 0];
  const [fromInput, fromHidden] = [
    tf.matMul(x, cell.kernel.read()),
    tf.matMul(hidden, cell.recurrentKernel.read()),
  ].map((product, i) => tf.split(tf.add(product, biases[i]!), 3, 1)) as [tf.Tensor[], tf.Tensor[]];
  const [update, reset] = [0, 1].map((i) => cell.recurrentActivation!.apply(tf.add(fromInput[i]!, fromHidden[i]!)));
  const candidate = cell.activation.apply(tf.add(fromInput[2]!, tf.mul(reset!, fromHidden[2]!)));
  const next = tf.add(tf.mul(update!, tf.sub(hidden, candidate)), candidate);
  return [next, next];
}
