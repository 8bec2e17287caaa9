import type { Builder, Value } from '../../core/builder.ts';
import type { Three, Two } from '../definition.ts';

interface Activation {
  forward(b: Builder, x: Value): Value;
  backward(b: Builder, dy: Value, y: Value): Value;
}

const withGradient = (name: string): Activation => ({
  forward: (b, x) => b.op(name, [x]),
  backward: (b, dy, y) => b.op(`${name}Grad`, [dy, y]),
});

/** The activations that a recurrent node takes: those whose gradient follows from their output. */
export const cellActivations = {
  tanh: withGradient('tanh'),
  sigmoid: withGradient('sigmoid'),
  relu: withGradient('relu'),
  relu6: withGradient('relu6'),
  elu: withGradient('elu'),
  selu: withGradient('selu'),
  linear: { forward: (_, x) => x, backward: (_, dy) => dy },
  hardSigmoid: {
    forward: (b, x) => b.op('clip', [b.add(b.mul(x, 0.2), 0.5), 0, 1]),
    backward: (b, dy, y) => b.op('relu6Grad', [b.mul(dy, 0.2), b.mul(y, 6)]),
  },
  softsign: {
    forward: (b, x) => b.div(x, b.add(b.op('abs', [x]), 1)),
    backward: (b, dy, y) => b.mul(dy, b.op('square', [b.sub(1, b.op('abs', [y]))])),
  },
  softplus: {
    forward: (b, x) => b.op('softplus', [x]),
    backward: (b, dy, y) => b.mul(dy, b.op('neg', [b.op('expm1', [b.op('neg', [y])])])),
  },
} satisfies Record<string, Activation>;

export interface CellContext {
  b: Builder;
  units: number;
  activation: Activation;
  gate: Activation;
}

/** One time step. Each value is `[batch, ...]`. The input's part of the gates' sums is given; the first state is the output. */
export interface Cell {
  states: number;
  /** How many gates each part of the recurrent kernel feeds. */
  parts: number[];
  /** `recur` multiplies by a part of the recurrent kernel. */
  forward(
    context: CellContext,
    sums: Value,
    states: Value[],
    recur: (part: number, x: Value) => Value,
  ): { states: Value[]; saved: Value[] };
  /**
   * `recurBack` takes the gradient of such a product and its factor, which must be a state or saved, and gives the
   * factor's gradient. `dSums` has an entry for each part.
   */
  backward(
    context: CellContext,
    dStates: Value[],
    before: Value[],
    saved: Value[],
    recurBack: (part: number, dy: Value, x: Value) => Value,
  ): { dSums: Value[]; dStates: Value[] };
}

const simple: Cell = {
  states: 1,
  parts: [1],
  forward({ b, activation }, sums, [hidden], recur) {
    const next = activation.forward(b, b.add(recur(0, hidden!), sums));
    return { states: [next], saved: [next] };
  },
  backward({ b, activation }, [dNext], [hidden], [next], recurBack) {
    const dSums = activation.backward(b, dNext!, next!);
    return { dSums: [dSums], dStates: [recurBack(0, dSums, hidden!)] };
  },
};

/** The gates are input, forget, candidate and output. */
const lstm: Cell = {
  states: 2,
  parts: [4],
  forward({ b, units, activation, gate }, sums, [hidden, carry], recur) {
    const [input, forget, candidate, output] = b
      .split(b.add(recur(0, hidden!), sums), [units, units, units, units], 1)
      .map((sum, index) => (index === 2 ? activation : gate).forward(b, sum)) as [...Two, ...Two];
    const nextCarry = b.add(b.mul(forget, carry!), b.mul(input, candidate));
    const squashed = activation.forward(b, nextCarry);
    return { states: [b.mul(output, squashed), nextCarry], saved: [input, forget, candidate, output, squashed] };
  },
  backward({ b, activation, gate }, [dHidden, dNextCarry], [hidden, carry], saved, recurBack) {
    const [input, forget, candidate, output, squashed] = saved as [...Two, ...Three];
    const dCarry = b.add(activation.backward(b, b.mul(dHidden!, output), squashed), dNextCarry!);
    const dSums = b.concat(
      [
        gate.backward(b, b.mul(dCarry, candidate), input),
        gate.backward(b, b.mul(dCarry, carry!), forget),
        activation.backward(b, b.mul(dCarry, input), candidate),
        gate.backward(b, b.mul(dHidden!, squashed), output),
      ],
      1,
    );
    return { dSums: [dSums], dStates: [recurBack(0, dSums, hidden!), b.mul(dCarry, forget)] };
  },
};

/** The gates are update, reset and candidate. The reset gate acts before the candidate's product, or after it. */
const gru = (resetAfter: boolean): Cell => ({
  states: 1,
  parts: [2, 1],
  forward({ b, units, activation, gate }, sums, [hidden], recur) {
    const [gateSums, candidateSums] = b.split(sums, [2 * units, units], 1) as Two;
    const [update, reset] = b
      .split(b.add(recur(0, hidden!), gateSums), [units, units], 1)
      .map((sum) => gate.forward(b, sum)) as Two;
    const inner = resetAfter ? recur(1, hidden!) : b.mul(reset, hidden!);
    const candidate = activation.forward(b, b.add(resetAfter ? b.mul(reset, inner) : recur(1, inner), candidateSums));
    const next = b.add(b.mul(update, b.sub(hidden!, candidate)), candidate);
    return { states: [next], saved: [update, reset, candidate, inner] };
  },
  backward({ b, activation, gate }, [dNext], [hidden], saved, recurBack) {
    const [update, reset, candidate, inner] = saved as [...Two, ...Two];
    const dKept = b.mul(dNext!, update);
    const dCandidate = activation.backward(b, b.sub(dNext!, dKept), candidate);
    const dProduct = resetAfter ? dCandidate : recurBack(1, dCandidate, inner);
    const dInner = b.mul(dProduct, reset);
    const dReset = b.mul(dProduct, resetAfter ? inner : hidden!);
    const dGates = b.concat(
      [gate.backward(b, b.mul(dNext!, b.sub(hidden!, candidate)), update), gate.backward(b, dReset, reset)],
      1,
    );
    const dHidden = b.add(
      b.add(dKept, resetAfter ? recurBack(1, dInner, hidden!) : dInner),
      recurBack(0, dGates, hidden!),
    );
    return { dSums: [dGates, dCandidate], dStates: [dHidden] };
  },
});

export const cells = { simple, lstm, gru: gru(false), gruResetAfter: gru(true) };
