import * as tf from '@tensorflow/tfjs';
import { floatOp } from '../../gradients/family.ts';
import { nativeOp } from '../../native/native-op.ts';
import { fused } from './fused.ts';

// The batch is the last axis throughout. Gates and time steps are then runs of rows, which split without a copy.

export interface LstmInputs {
  /** `[time, features, batch]`. */
  x: tf.Tensor;
  /** `[4 * units, features + units]`, with the gates in the order input, forget, output, candidate. */
  weights: tf.Tensor;
  /** `[units, batch]` each. */
  hidden: tf.Tensor;
  cell: tf.Tensor;
}

export interface LstmOptions {
  /** `clip` limits a gate to 0 to 1, which with scaled weights is the hard sigmoid. */
  gate: keyof typeof GATES;
  /** Give the hidden state of every step, and not only the last. */
  allSteps: boolean;
  /** Give the last cell state too, after the hidden ones. */
  withCell: boolean;
}

const GATES = {
  sigmoid: {
    forward: (z: tf.Tensor) => tf.sigmoid(z),
    backward: (y: tf.Tensor, dy: tf.Tensor) => floatOp('SigmoidGrad', [y, dy]),
  },
  clip: {
    forward: (z: tf.Tensor) => floatOp('ClipByValue', [z, tf.scalar(0), tf.scalar(1)]),
    backward: (y: tf.Tensor, dy: tf.Tensor) => floatOp('Relu6Grad', [dy, tf.mul(y, 6)]),
  },
};

const STEPS_IN_A_PRODUCT = 8;

/** What the backward pass needs of one time step. */
const SAVED = ['joined', 'gates', 'input', 'forget', 'output', 'candidate', 'oldCell', 'squashed'] as const;
type Step = Record<(typeof SAVED)[number], tf.Tensor>;

/**
 * An LSTM over a whole sequence on native TensorFlow, giving `[states, units, batch]`. Its gradient takes one
 * product for each step and a few for the weights, and cannot be differentiated again.
 */
export function lstm({ x, weights, hidden, cell }: LstmInputs, options: LstmOptions): tf.Tensor {
  const [units, batch] = hidden.shape as [number, number];
  const [time, features] = x.shape as [number, number];
  return fused([x, weights, hidden, cell], () => {
    const saved = [weights];
    const states: tf.Tensor[] = [];
    let [h, c] = [hidden, cell];
    for (const input of unstack(x)) {
      const [nextH, nextC, step] = tf.tidy(() => forwardStep(tf.concat([input, h]), c, weights, options));
      saved.push(...SAVED.map((name) => step[name]));
      [h, c] = [nextH, nextC];
      if (options.allSteps) states.push(h);
    }
    const wanted = [...(options.allSteps ? states : [h]), ...(options.withCell ? [c] : [])];
    return {
      value: tf.reshape(tf.concat(wanted), [wanted.length, units, batch]),
      saved,
      backward(dy, [kept, ...flat]) {
        const steps = Array.from({ length: time }, (_, t) => {
          return Object.fromEntries(SAVED.map((name, i) => [name, flat[t * SAVED.length + i]])) as Step;
        });
        const [fromInput, fromHidden] = tf.split(tf.transpose(kept!), [features, units]);
        const { dSums, dHidden, dCell } = backwardPass(steps, unstack(dy), fromHidden!, options);
        return [
          () => tf.stack(dSums.map((dz) => tf.matMul(fromInput!, dz))),
          () => weightsGradient(steps, dSums),
          () => dHidden,
          () => dCell,
        ];
      },
    };
  });
}

function forwardStep(
  joined: tf.Tensor,
  oldCell: tf.Tensor,
  weights: tf.Tensor,
  { gate }: LstmOptions,
): [hidden: tf.Tensor, cell: tf.Tensor, Step] {
  const units = oldCell.shape[0]!;
  const [gateSums, candidateSums] = splitRows(tf.matMul(weights, joined), [3 * units, units]);
  const gates = GATES[gate].forward(gateSums!);
  const [input, forget, output] = splitRows(gates, [units, units, units]) as [tf.Tensor, tf.Tensor, tf.Tensor];
  const candidate = tf.tanh(candidateSums!);
  const cell = tf.add(tf.mul(forget, oldCell), tf.mul(input, candidate));
  const squashed = tf.tanh(cell);
  return [tf.mul(output, squashed), cell, { joined, gates, input, forget, output, candidate, oldCell, squashed }];
}

/** The gradients of each step's sums, and of the first states. */
function backwardPass(
  steps: Step[],
  dStates: tf.Tensor[],
  fromHidden: tf.Tensor,
  { gate, withCell }: LstmOptions,
): { dSums: tf.Tensor[]; dHidden: tf.Tensor; dCell: tf.Tensor } {
  const sum = (a: tf.Tensor, b: tf.Tensor | undefined): tf.Tensor => (b ? tf.add(a, b) : a);
  let dCell = withCell ? dStates.pop() : undefined;
  let dHidden = dStates.pop()!;
  const dSums: tf.Tensor[] = [];
  for (const { gates, input, forget, output, candidate, oldCell, squashed } of steps.toReversed()) {
    let dz: tf.Tensor;
    [dz, dHidden, dCell] = tf.tidy(() => {
      const dc = sum(floatOp('TanhGrad', [squashed, tf.mul(dHidden, output)]), dCell);
      const dGates = tf.concat([tf.mul(dc, candidate), tf.mul(dc, oldCell), tf.mul(dHidden, squashed)]);
      const both = tf.concat([
        GATES[gate].backward(gates, dGates),
        floatOp('TanhGrad', [candidate, tf.mul(dc, input)]),
      ]);
      return [both, sum(tf.matMul(fromHidden, both), dStates.pop()), tf.mul(dc, forget)] as [
        tf.Tensor,
        tf.Tensor,
        tf.Tensor,
      ];
    });
    dSums.push(dz);
  }
  return { dSums: dSums.reverse(), dHidden, dCell: dCell! };
}

/** A few steps at a time: their operands are still in the cache, and the product is long enough to be efficient. */
function weightsGradient(steps: Step[], dSums: tf.Tensor[]): tf.Tensor {
  const products: tf.Tensor[] = [];
  for (let from = 0; from < steps.length; from += STEPS_IN_A_PRODUCT) {
    const sideBySide = (all: tf.Tensor[]): tf.Tensor => tf.concat(all.slice(from, from + STEPS_IN_A_PRODUCT), 1);
    products.push(
      tf.tidy(() => tf.matMul(sideBySide(dSums), sideBySide(steps.map(({ joined }) => joined)), false, true)),
    );
  }
  return tf.addN(products);
}

const FLOAT = { type: 'float32' } as const;

function splitRows(x: tf.Tensor, sizes: number[]): tf.Tensor[] {
  const inputs = [x, tf.tensor1d(sizes, 'int32'), tf.scalar(0, 'int32')];
  return nativeOp('SplitV', inputs, { T: FLOAT, Tlen: { type: 'int32' }, num_split: sizes.length }, sizes.length);
}

function unstack(x: tf.Tensor): tf.Tensor[] {
  return nativeOp('Unpack', [x], { T: FLOAT, num: x.shape[0]!, axis: 0 }, x.shape[0]);
}
