import * as tf from '@tensorflow/tfjs';
import { sameShape, type Recurrence } from '@x/graph';
import { cellActivations } from '@x/graph/internal';
import { engine, untaped } from '../base/engine.ts';
import { stockClass, wrap } from '../base/patch.ts';
import { asFloat, reshaped } from '../base/shapes.ts';
import { graphOps, withGradient, type Backward } from '../graph-ops/graph-op.ts';
import { maskFor, type Activation, type Cell } from './recurrent-cell.ts';
import { isStockCode } from './stock-code.ts';

interface CallOptions {
  training?: boolean;
  mask?: tf.Tensor | null;
  initialState?: tf.Tensor[] | null;
}

type Kind = Pick<Recurrence, 'cell' | 'activation' | 'gateActivation'>;

const CELLS = { SimpleRNNCell: 'simple', GRUCell: 'gru', LSTMCell: 'lstm' } as const;

/** Runs a recurrent layer as one op, forward and backward, unless its cell or an activation is of the user's own. */
export function fuseRecurrentLayers(): void {
  wrap(
    tf.RNN.prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        const [x, ...others] = [inputs].flat();
        const kind = kindOf(this.cell as unknown as Cell);
        if (!kind || others.length > 0 || !fits(this, x!, kwargs ?? {})) return stock.call(this, inputs, kwargs);
        return tf.tidy(() => run(this, kind, x!, kwargs ?? {}));
      },
  );
}

function kindOf(cell: Cell): Kind | undefined {
  const [, name] =
    Object.entries(CELLS).find(([className]) => Object.getPrototypeOf(cell) === stockClass(className).prototype) ?? [];
  const nameOf = (activation: Activation): Kind['activation'] | undefined =>
    isStockCode(activation) && Object.hasOwn(cellActivations, activation.getClassName())
      ? (activation.getClassName() as 'tanh')
      : undefined;
  if (!name || Object.hasOwn(cell, 'call')) return undefined;
  const activation = nameOf(cell.activation);
  const gateActivation = nameOf(cell.recurrentActivation ?? cell.activation);
  return activation && gateActivation && { cell: cell.resetAfter ? 'gruResetAfter' : name, activation, gateActivation };
}

/** The stock loop words the errors, and takes the empty cases. */
function fits(layer: tf.RNN, x: tf.Tensor, { mask, initialState }: CallOptions): boolean {
  const sizes = [layer.cell.stateSize].flat();
  const states = initialState ?? (layer.stateful ? layer.states : undefined);
  return (
    x.rank === 3 &&
    x.size > 0 &&
    x.shape[2] === (layer.cell as unknown as Cell).kernel.shape[0] &&
    (!mask || (sameShape(mask.shape.slice(0, 2), x.shape.slice(0, 2)) && mask.size === x.shape[0]! * x.shape[1]!)) &&
    (!states ||
      (states.length === sizes.length && states.every(({ shape }, i) => sameShape(shape, [x.shape[0]!, sizes[i]!]))))
  );
}

function run(
  layer: tf.RNN,
  kind: Kind,
  input: tf.Tensor,
  { training, mask, initialState }: CallOptions,
): tf.Tensor | tf.Tensor[] {
  const cell = layer.cell as unknown as Cell;
  const [batch, time, features] = input.shape as [number, number, number];
  const inOrder = (sequence: tf.Tensor): tf.Tensor => (layer.goBackwards ? tf.reverse(sequence, 1) : sequence);
  const inputMask = maskFor(cell, [batch, features], cell.dropout, training);
  const stateMask = maskFor(cell, [batch, cell.units], cell.recurrentDropout, training);
  const x = inOrder(inputMask ? tf.mul(input, tf.reshape(inputMask, [batch, 1, features])) : asFloat(input));

  const shape = [cell.resetAfter ? 2 : 1, cell.kernel.shape[1]!];
  const biases = cell.bias ? reshaped(cell.bias.read(), shape) : tf.fill(shape, 0);
  const zeros = (): tf.Tensor[] => [cell.stateSize].flat().map((size) => tf.fill([batch, size], 0));
  const first = (initialState ?? (layer.stateful ? layer.states : zeros())).map(asFloat);
  const steps = mask && untaped(() => inOrder(asFloat(tf.cast(tf.reshape(mask, [batch, time]), 'bool'))));
  const attrs: Recurrence = {
    ...kind,
    masked: Boolean(steps),
    dropped: Boolean(stateMask),
    sequence: layer.returnSequences,
    saves: engine().isTapeOn() && engine().state.gradientDepth === 1,
  };
  const inputs = [
    x,
    cell.kernel.read(),
    cell.recurrentKernel.read(),
    biases,
    ...first,
    ...[steps, stateMask].filter((each) => each != null),
  ];
  const outputs = withGradient('recurrent', inputs, attrs, backward, first.length + Number(attrs.sequence));

  const states = outputs.slice(0, first.length);
  if (layer.stateful) layer.resetStates(states);
  const output = attrs.sequence ? outputs[first.length]! : tf.clone(states[0]!);
  return layer.returnState ? [output, ...states] : output;
}

const backward: Backward<Recurrence> = (dys, { inputs, outputs, attrs, isWanted }) => {
  const forInput = isWanted(inputs[0]!);
  const gradients = graphOps('recurrentGrad', [...inputs, ...dys, ...outputs.slice(dys.length)], {
    ...attrs,
    forInput,
  });
  return [forInput ? gradients.pop() : undefined, ...gradients];
};
