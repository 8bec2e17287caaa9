import type { Builder, Value } from '../../core/builder.ts';
import { need, type Composite, type Three, type Two } from '../definition.ts';
import { cellActivations, cells, type Cell, type CellContext } from './cells.ts';

export interface Recurrence {
  cell: keyof typeof cells;
  activation: keyof typeof cellActivations;
  gateActivation: keyof typeof cellActivations;
  /** Whether a `[batch, time]` input of 0 and 1 follows the states. Where it is 0, the states pass unchanged. */
  masked: boolean;
  /** Whether the last input is a dropout mask for what the recurrent kernel multiplies, `[batch, units]`. */
  dropped: boolean;
  /** Whether the output of every step follows the last states, as `[batch, time, units]`. */
  sequence: boolean;
  /** Whether what the gradient needs follows those. */
  saves: boolean;
}

/** The inputs of a recurrent node, with the batch moved to the last axis. */
interface Prepared {
  cell: Cell;
  context: CellContext;
  /** `[time, features + 1, batch]`. A feature that is always 1 makes the bias part of the product. */
  x: Value;
  /** `[features + 1, gates]`. */
  kernel: Value;
  /** The parts of the recurrent kernel, each `[units, gates]`, with one more row if they have a bias. */
  parts: Value[];
  /** Adds the row of ones that such a bias needs. */
  extend(x: Value): Value;
  states: Value[];
  /** The mask, `[time, 1, batch]`, if there is one. */
  masks: Value[];
  drop(factor: Value): Value;
}

function prepare(b: Builder, inputs: Value[], attrs: Recurrence): Prepared {
  const cell = cells[attrs.cell];
  const [x, kernel, recurrentKernel, biases, ...rest] = inputs as [...Two, ...Two, ...Value[]];
  need(x.shape.length === 3 && x.shape[1]! > 0, 'the input must be [batch, time, features], with at least one step');
  const [batch, time] = x.shape as [number, number];
  const units = recurrentKernel.shape[0]!;
  const [bias, recurrentBias] = b.apply('split', [biases], { sizes: Array(biases.shape[0]).fill(1), axis: 0 });
  const joined = recurrentBias ? b.concat([recurrentKernel, recurrentBias]) : recurrentKernel;
  const ones = recurrentBias && b.fill([1, batch], 1);
  const dropoutMask = attrs.dropped ? b.transpose(rest.at(-1)!) : undefined;
  return {
    cell,
    context: { b, units, activation: cellActivations[attrs.activation], gate: cellActivations[attrs.gateActivation] },
    x: b.concat([b.transpose(x, [1, 2, 0]), b.fill([time, 1, batch], 1)], 1),
    kernel: b.concat([kernel, bias!]),
    parts: b.split(
      joined,
      cell.parts.map((gates) => gates * units),
      1,
    ),
    extend: (factor) => (ones ? b.concat([factor, ones]) : factor),
    states: rest.slice(0, cell.states).map((state) => b.transpose(state)),
    masks: attrs.masked ? [b.reshape(b.transpose(rest[cell.states]!), [time, 1, batch])] : [],
    drop: (factor) => (dropoutMask ? b.mul(factor, dropoutMask) : factor),
  };
}

const inputCount = ({ cell, masked, dropped }: Recurrence): number => 4 + cells[cell].states + +masked + +dropped;

export const recurrent = {
  /**
   * A recurrent layer over a whole sequence. It takes x, the kernel, the recurrent kernel, the biases and the first
   * states, all in Keras's layout. The biases are one row, or two if the recurrent kernel has its own.
   */
  recurrent(b, inputs: Value[], attrs: Recurrence) {
    const { cell, context, x, kernel, parts, extend, states, masks, drop } = prepare(b, inputs, attrs);
    const [fromInput, ...fromState] = [kernel, ...parts].map((weights) => b.transpose(weights));
    const recur = (part: number, factor: Value): Value => b.matMul(fromState[part]!, extend(drop(factor)));
    const end = b.scan(states, [x, ...masks], false, (old, [input, mask]) => {
      const step = cell.forward(context, b.matMul(fromInput!, input!), old, recur);
      const held = mask && b.sub(1, mask);
      const carries = step.states.map((state, i) => (mask ? b.add(b.mul(state, mask), b.mul(old[i]!, held!)) : state));
      return {
        carries,
        rows: [...(attrs.sequence ? [carries[0]!] : []), ...(attrs.saves ? [...old, ...step.saved] : [])],
      };
    });
    const rows = attrs.sequence ? end.rows.with(0, b.transpose(end.rows[0]!, [2, 0, 1])) : end.rows;
    return [...end.carries.map((state) => b.transpose(state)), ...rows];
  },

  /**
   * Takes the inputs of `recurrent`, the gradients of its states and its sequence, and what it saved. Gives the
   * gradients of the kernel, the recurrent kernel, the biases and the first states, and last, if `forInput`, of x.
   */
  recurrentGrad(b, inputs: Value[], attrs: Recurrence & { forInput: boolean }) {
    const { cell, context, x, kernel, parts, extend, masks, drop } = prepare(
      b,
      inputs.slice(0, inputCount(attrs)),
      attrs,
    );
    const [{ units }, features] = [context, kernel.shape[0]! - 1];
    const given = inputs.slice(inputCount(attrs));
    const dLast = given.splice(0, cell.states).map((dState) => b.transpose(dState));
    const dSequence = attrs.sequence ? [b.transpose(given.shift()!, [1, 2, 0])] : [];
    const [toInput, toState] = [b.narrow(kernel, 0, 0, features), parts.map((part) => b.narrow(part, 0, 0, units))];
    const zeros = [kernel, ...parts].map(({ shape }) => b.fill(shape, 0));

    const end = b.scan(
      [...zeros, ...dLast],
      [x, ...masks, ...dSequence, ...given],
      true,
      (carries, [input, ...rows]) => {
        const [dKernel, ...dParts] = carries.slice(0, zeros.length);
        const dNew = carries.slice(zeros.length);
        const mask = attrs.masked ? rows.shift() : undefined;
        if (attrs.sequence) dNew[0] = b.add(dNew[0]!, rows.shift()!);
        const recurBack = (part: number, dy: Value, factor: Value): Value => {
          dParts[part] = b.add(dParts[part]!, b.matMul(extend(drop(factor)), dy, false, true));
          return drop(b.matMul(toState[part]!, dy));
        };
        const dStep = mask ? dNew.map((dState) => b.mul(dState, mask)) : dNew;
        const { dSums, dStates } = cell.backward(context, dStep, rows.splice(0, cell.states), rows, recurBack);
        const dOld = dStates.map((dState, i) => (mask ? b.add(dState, b.sub(dNew[i]!, dStep[i]!)) : dState));
        return {
          carries: [b.add(dKernel!, b.matMul(input!, dSums, false, true)), ...dParts, ...dOld],
          rows: attrs.forInput ? [b.matMul(toInput, dSums)] : [],
        };
      },
    );

    const [dKernel, dBias] = b.split(end.carries[0]!, [features, 1]) as Two;
    const dJoined = b.concat(end.carries.slice(1, zeros.length), 1);
    const [dRecurrent, ...dRecurrentBias] = b.split(
      dJoined,
      dJoined.shape[0] === units ? [units] : [units, 1],
    ) as Three;
    const dFirst = end.carries.slice(zeros.length).map((dState) => b.transpose(dState));
    const dx = end.rows.map((rows) => b.transpose(rows, [2, 0, 1]));
    return [dKernel, dRecurrent, b.concat([dBias, ...dRecurrentBias]), ...dFirst, ...dx];
  },
} satisfies Record<string, Composite>;
