import type { Builder, Value } from '../../core/builder.ts';
import { need, type Composite, type Two } from '../definition.ts';
import { cellActivations, cells, type Cell, type CellContext } from './cells.ts';

type CellActivation =
  'tanh' | 'sigmoid' | 'relu' | 'relu6' | 'elu' | 'selu' | 'linear' | 'hardSigmoid' | 'softsign' | 'softplus';

/** The settings of the ops `recurrent` and `recurrentGrad`. */
export interface Recurrence {
  cell: 'simple' | 'lstm' | 'gru' | 'gruResetAfter';
  activation: CellActivation;
  gateActivation: CellActivation;
  /** Whether a `[batch, time]` input of 0 and 1 follows the states. Where it is 0, the states pass unchanged. */
  masked: boolean;
  /** Whether the last input is a dropout mask for what the recurrent kernel multiplies, `[batch, units]`. */
  dropped: boolean;
  /** Whether the output of every step follows the last states, as `[batch, time, units]`. */
  sequence: boolean;
  /** Whether what the gradient needs follows those. */
  saves: boolean;
}

/** The inputs of a recurrent node, with time as the first axis. */
interface Prepared {
  cell: Cell;
  context: CellContext;
  /** `[time · batch, features]`. Only the recurrent product must wait for the step before; the others take all steps at once. */
  x: Value;
  kernel: Value;
  bias: Value;
  /** The columns of a kernel or a bias that each part of the cell takes. */
  byParts(weights: Value): Value[];
  /** The parts of the recurrent kernel, and of its bias if it has one. */
  parts: Value[];
  partBiases: Value[] | undefined;
  states: Value[];
  /** The mask, `[time, batch, 1]`, if there is one. */
  masks: Value[];
  /** Takes one step or all. */
  drop(factor: Value): Value;
}

const SWAP_TIME_AND_BATCH = [1, 0, 2];

/** `[time, batch, width]` as a matrix. */
const flat = (b: Builder, x: Value): Value => b.reshape(x, [x.shape[0]! * x.shape[1]!, x.shape[2]!]);

function prepare(b: Builder, inputs: Value[], attrs: Recurrence): Prepared {
  const cell = cells[attrs.cell];
  const [x, kernel, recurrentKernel, biases, ...rest] = inputs as [...Two, ...Two, ...Value[]];
  need(x.shape.length === 3 && x.shape[1]! > 0, 'the input must be [batch, time, features], with at least one step');
  const [batch, time] = x.shape as [number, number];
  const units = recurrentKernel.shape[0]!;
  const [bias, recurrentBias] = b.apply('unstack', [biases], { axis: 0 });
  const sizes = cell.parts.map((gates) => gates * units);
  const byParts = (weights: Value): Value[] => b.split(weights, sizes, weights.shape.length - 1);
  return {
    cell,
    kernel,
    bias: bias!,
    byParts,
    context: { b, units, activation: cellActivations[attrs.activation], gate: cellActivations[attrs.gateActivation] },
    x: flat(b, b.transpose(x, SWAP_TIME_AND_BATCH)),
    parts: byParts(recurrentKernel),
    partBiases: recurrentBias && byParts(recurrentBias),
    states: rest.slice(0, cell.states),
    masks: attrs.masked ? [b.reshape(b.transpose(rest[cell.states]!), [time, batch, 1])] : [],
    drop: (factor) => (attrs.dropped ? b.mul(factor, rest.at(-1)!) : factor),
  };
}

const inputCount = ({ cell, masked, dropped }: Recurrence): number => 4 + cells[cell].states + +masked + +dropped;

export const recurrent = {
  /**
   * A recurrent layer over a whole sequence. It takes x, the kernel, the recurrent kernel, the biases and the first
   * states, all in Keras's layout. The biases are one row, or two if the recurrent kernel has its own.
   */
  recurrent(b, inputs: Value[], attrs: Recurrence) {
    const { cell, context, x, kernel, bias, parts, partBiases, states, masks, drop } = prepare(b, inputs, attrs);
    const [batch, time] = inputs[0]!.shape as [number, number];
    const allSums = b.reshape(b.op('linear', [x, kernel, bias]), [time, batch, kernel.shape[1]!]);
    const recur = (part: number, factor: Value): Value =>
      partBiases
        ? b.op('linear', [drop(factor), parts[part]!, partBiases[part]!])
        : b.matMul(drop(factor), parts[part]!);
    const end = b.scan(states, [allSums, ...masks], false, (old, [sums, mask]) => {
      const step = cell.forward(context, sums!, old, recur);
      const held = mask && b.sub(1, mask);
      const carries = step.states.map((state, i) => (mask ? b.add(b.mul(state, mask), b.mul(old[i]!, held!)) : state));
      return {
        carries,
        rows: [...(attrs.sequence ? [carries[0]!] : []), ...(attrs.saves ? [...old, ...step.saved] : [])],
      };
    });
    const rows = attrs.sequence ? end.rows.with(0, b.transpose(end.rows[0]!, SWAP_TIME_AND_BATCH)) : end.rows;
    return [...end.carries, ...rows];
  },

  /**
   * Takes the inputs of `recurrent`, the gradients of its states and its sequence, and what it saved. Gives the
   * gradients of the kernel, the recurrent kernel, the biases and the first states, and last, if `forInput`, of x.
   */
  recurrentGrad(b, inputs: Value[], attrs: Recurrence & { forInput: boolean }) {
    const count = inputCount(attrs);
    const { cell, context, x, kernel, byParts, parts, partBiases, masks, drop } = prepare(
      b,
      inputs.slice(0, count),
      attrs,
    );
    const saved = inputs.slice(count);
    const dLast = saved.splice(0, cell.states);
    const dSequence = attrs.sequence ? [b.transpose(saved.shift()!, SWAP_TIME_AND_BATCH)] : [];
    const toState = parts.map((part) => b.transpose(part));

    // For each part: where its factor is among the saved values, and its product's gradient among the rows.
    const factorAt: number[] = [];
    const dProductAt: number[] = [];
    const end = b.scan(dLast, [...masks, ...dSequence, ...saved], true, (carries, given) => {
      const dNew: Value[] = [...carries];
      const rest: Value[] = [...given];
      const dProducts: Value[] = [];
      const mask = attrs.masked ? rest.shift() : undefined;
      if (attrs.sequence) dNew[0] = b.add(dNew[0]!, rest.shift()!);
      const recurBack = (part: number, dy: Value, factor: Value): Value => {
        factorAt[part] = rest.indexOf(factor);
        dProducts[part] = dy;
        return drop(b.matMul(dy, toState[part]!));
      };
      const dStep = mask ? dNew.map((dState) => b.mul(dState, mask)) : dNew;
      const { dSums, dStates } = cell.backward(
        context,
        dStep,
        rest.slice(0, cell.states),
        rest.slice(cell.states),
        recurBack,
      );
      const rows = [...new Set([...dSums, ...dProducts])];
      dProducts.forEach((dy, part) => (dProductAt[part] = rows.indexOf(dy)));
      const dOld = dStates.map((dState, i) => (mask ? b.add(dState, b.sub(dNew[i]!, dStep[i]!)) : dState));
      return { carries: dOld, rows };
    });

    const dSums = parts.map((_, part) => flat(b, end.rows[part]!));
    const dProducts = dProductAt.map((at) => flat(b, end.rows[at]!));
    const dKernel = b.concat(
      dSums.map((dy) => b.matMul(x, dy, true)),
      1,
    );
    const dRecurrent = b.concat(
      dProducts.map((dy, part) => b.matMul(flat(b, drop(saved[factorAt[part]!]!)), dy, true)),
      1,
    );
    const totals = (gradients: Value[]): Value =>
      b.concat(
        gradients.map((dy) => b.reduce('sum', dy, [0])),
        1,
      );
    const gradients = [
      dKernel,
      dRecurrent,
      b.concat((partBiases ? [dSums, dProducts] : [dSums]).map(totals)),
      ...end.carries,
    ];
    if (!attrs.forInput) return gradients;
    const dx = byParts(kernel)
      .map((part, i) => b.matMul(dSums[i]!, part, false, true))
      .reduce((sum, part) => b.add(sum, part));
    const [batch, time, features] = inputs[0]!.shape as [number, number, number];
    return [...gradients, b.transpose(b.reshape(dx, [time, batch, features]), SWAP_TIME_AND_BATCH)];
  },
} satisfies Record<string, Composite>;
