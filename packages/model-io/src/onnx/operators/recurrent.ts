import * as tf from '@tensorflow/tfjs';
import type { Recurrence } from '@x/graph';
import { engine, graphOps, withGradient } from '@x/tfjs-patches/internal';
import { range, reshape, Value } from '../core/value.ts';
import { integer, iota, listOf, narrow, need, oneOf, operator, type Operator } from './operator.ts';

type T = tf.Tensor;
type Four = [T, T, T, T];

const ACTIVATIONS = {
  Sigmoid: 'sigmoid',
  Tanh: 'tanh',
  Relu: 'relu',
  Softsign: 'softsign',
  Softplus: 'softplus',
} as const;
type Activation = keyof typeof ACTIVATIONS;

const attributes = {
  activations: listOf(...(Object.keys(ACTIVATIONS) as Activation[])),
  direction: oneOf('forward', 'reverse', 'bidirectional'),
  hidden_size: integer,
  layout: oneOf(0, 1),
};

/** One direction of a layer, with the weights as the graph's op takes them. */
interface Pass {
  x: T;
  weights: [kernel: T, recurrentKernel: T, biases: T];
  states: T[];
  /** `[batch, time]`: 1 up to a sequence's length. */
  mask: T | undefined;
}

/** Gives the last states, and then the output of every step. */
function inOneOp(
  { x, weights, states, mask }: Pass,
  kind: Pick<Recurrence, 'cell' | 'activation' | 'gateActivation'>,
): T[] {
  const saves = engine().isTapeOn() && engine().state.gradientDepth === 1;
  const attrs: Recurrence = { ...kind, masked: Boolean(mask), dropped: false, sequence: true, saves };
  const results = states.length + 1;
  return withGradient(
    'recurrent',
    [x, ...weights, ...states, ...(mask ? [mask] : [])],
    attrs,
    (dys, { inputs, outputs, isWanted }) => {
      const forInput = isWanted(inputs[0]!);
      const gradients = graphOps('recurrentGrad', [...inputs, ...dys, ...outputs.slice(results)], {
        ...attrs,
        forInput,
      });
      return [forInput ? gradients.pop() : undefined, ...gradients];
    },
    results,
  ).slice(0, results);
}

/** An LSTM whose gates also see its carry, step by step. */
function withPeepholes({ x, weights: [kernel, recurrentKernel, biases], states, mask }: Pass, peepholes: T): T[] {
  const [intoInput, intoOutput, intoForget] = tf.split(peepholes, 3) as Four;
  const rows = tf.unstack(tf.add(tf.matMul(x, kernel), biases), 1).map((sums, time) => {
    const [hidden, carry] = states as [T, T];
    const [input, forget, candidate, output] = tf.split(tf.add(sums, tf.matMul(hidden, recurrentKernel)), 4, 1) as Four;
    const gate = (sum: T, peephole: T, seen: T): T => tf.sigmoid(tf.add(sum, tf.mul(peephole, seen)));
    const next = tf.add(
      tf.mul(gate(forget, intoForget, carry), carry),
      tf.mul(gate(input, intoInput, carry), tf.tanh(candidate)),
    );
    states = [tf.mul(gate(output, intoOutput, next), tf.tanh(next)), next].map((state, i) =>
      mask ? tf.where(tf.cast(narrow(mask, 1, time, 1), 'bool'), state, states[i]!) : state,
    );
    return states[0]!;
  });
  return [...states, tf.stack(rows, 1)];
}

/** `gates` gives, for each gate in the op's order, its place in ONNX's. */
function layer(cell: 'simple' | 'gru' | 'lstm', gates: number[], usual: Activation[], own: object = {}): Operator {
  const stateCount = cell === 'lstm' ? 2 : 1;
  return operator(
    [3, cell === 'lstm' ? 8 : 6],
    { ...attributes, ...own },
    ([input, kernels, recurrentKernels, allBiases, lengths, ...rest], attrs) => {
      need(
        [input, kernels, recurrentKernels].every(({ rank }) => rank === 3),
        'the input and the weights must have 3 axes',
      );
      const x = input.laidOut(attrs.layout ? [0, 1, 2] : [1, 0, 2]);
      const [[batch, time], units] = [x.shape as [number, number], recurrentKernels.shape[2]!];
      const resetsAfter = 'linear_before_reset' in attrs && Boolean(attrs.linear_before_reset);
      const mask = lengths && tf.cast(tf.less(iota(time), reshape(lengths.tensor, [batch, 1])), 'float32');
      const inOrder = (weights: T): T => {
        if (cell !== 'lstm') return weights;
        const parts = tf.split(weights, 4, 1);
        return tf.concat(
          gates.map((gate) => parts[gate]!),
          1,
        );
      };

      const passes = range(attrs.direction === 'bidirectional' ? 2 : 1).map((pass) => {
        const part = (all: T): T => reshape(narrow(all, 0, pass, 1), all.shape.slice(1));
        const inTime = (sequence: T): T =>
          pass === 1 || attrs.direction === 'reverse' ? tf.reverse(sequence, 1) : sequence;
        const both = allBiases
          ? reshape(part(allBiases.tensor), [2, gates.length * units])
          : tf.fill([2, gates.length * units], 0);
        const weights = [
          tf.transpose(part(kernels.tensor)),
          tf.transpose(part(recurrentKernels.tensor)),
          resetsAfter ? both : tf.sum(both, 0, true),
        ];
        const given: Pass = {
          x: inTime(x),
          weights: weights.map(inOrder) as Pass['weights'],
          states: range(stateCount).map((i) =>
            rest[i] ? part(rest[i].laidOut(attrs.layout ? [1, 0, 2] : [0, 1, 2])) : tf.fill([batch, units], 0),
          ),
          mask: mask && inTime(mask),
        };
        const names = attrs.activations?.slice(pass * usual.length, (pass + 1) * usual.length) ?? usual;
        need(
          names.length === usual.length && new Set(names.slice(1)).size <= 1,
          "the candidate's and the output's activation must be the same",
        );
        need(!rest[2] || names.join() === usual.join(), 'peepholes need the usual activations');
        const kind = {
          cell: resetsAfter ? 'gruResetAfter' : cell,
          activation: ACTIVATIONS[names.at(-1)!],
          gateActivation: ACTIVATIONS[names[0]!],
        } as const;
        const states = rest[2] ? withPeepholes(given, part(rest[2].tensor)) : inOneOp(given, kind);
        const sequence = inTime(states.pop()!);
        return [mask ? tf.mul(sequence, tf.expandDims(mask, 2)) : sequence, ...states];
      });
      const [sequences, ...states] = passes[0]!.map((_, i) =>
        tf.stack(
          passes.map((pass) => pass[i]!),
          i === 0 ? 2 : 1,
        ),
      );
      return [
        new Value(sequences!, attrs.layout ? [0, 1, 2, 3] : [2, 0, 1, 3]),
        ...states.map((state) => new Value(state, attrs.layout ? [0, 1, 2] : [1, 0, 2])),
      ];
    },
    { outputs: 1 + stateCount, since: 7 },
  );
}

export const recurrent: Record<string, Operator> = {
  RNN: layer('simple', [0], ['Tanh']),
  GRU: layer('gru', [0, 1, 2], ['Sigmoid', 'Tanh'], { linear_before_reset: 0 }),
  LSTM: layer('lstm', [0, 2, 3, 1], ['Sigmoid', 'Tanh', 'Tanh'], { input_forget: oneOf(0) }),
};
