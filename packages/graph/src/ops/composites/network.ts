import type { Builder, Value } from '../../core/builder.ts';
import { need, type Composite, type One, type Three, type Two } from '../definition.ts';
import type { Convolution } from '../primitives.ts';

/** The settings of the ops `attention` and `attentionGrad`. */
export interface Attention {
  /** The factor on the scores. */
  scale: number;
  /** Whether the query at each place sees only the keys up to the same place. */
  causal: boolean;
  /** Whether an input follows that is added to the scores. */
  penalized: boolean;
  /** Whether the last input is a dropout mask for the attention weights. */
  dropped: boolean;
}

/** It is added to the score of a key in the future. That is deeper than any penalty, so a query that sees only padding still sees no future. */
const FUTURE = -1e30;

const lastAxis = ({ shape }: Value): number[] => [shape.length - 1];
const belowMaximum = (b: Builder, x: Value): Value => b.sub(x, b.reduce('max', x, lastAxis(x)));
const rowSums = (b: Builder, x: Value): Value => b.reduce('sum', x, lastAxis(x));

function attentionWeights(b: Builder, [query, key, , penalty]: Value[], attrs: Attention): Value {
  const scores = b.matMul(b.mul(query!, attrs.scale), key!, false, true);
  const penalties = attrs.penalized ? [penalty!] : [];
  if (attrs.causal) {
    const [rows, columns] = scores.shape.slice(-2).map((size) => b.op('iota', [], { size })) as Two;
    penalties.push(b.mul(b.cast(b.op('less', [b.reshape(rows, [...rows.shape, 1]), columns])), FUTURE));
  }
  const hidden = penalties.length > 0 && penalties.reduce((sum, part) => b.add(sum, part));
  return b.op('softmax', [hidden ? b.add(scores, hidden) : scores]);
}

/** Adds up a gradient over the axes along which its input was broadcast. */
function sumTo(b: Builder, gradient: Value, { shape }: Value): Value {
  const added = gradient.shape.length - shape.length;
  const axes = [...gradient.shape.keys()].filter((axis) => gradient.shape[axis] !== shape[axis - added]);
  return axes.length > 0 ? b.reshape(b.reduce('sum', gradient, axes), shape) : gradient;
}

export const network = {
  linear: (b, [x, kernel, bias]: Three, { transposeB }: { transposeB?: boolean }) =>
    b.add(b.matMul(x, kernel, false, transposeB), bias),
  convBias: (b, [x, filter, bias]: Three, attrs: Convolution) => b.add(b.op('conv', [x, filter], { ...attrs }), bias),

  /** Along the last axis. */
  softmax(b, [x]: One) {
    const powers = b.op('exp', [belowMaximum(b, x)]);
    return b.mul(powers, b.div(1, rowSums(b, powers)));
  },
  logSoftmax(b, [x]: One) {
    const shifted = belowMaximum(b, x);
    return b.sub(shifted, b.op('log', [rowSums(b, b.op('exp', [shifted]))]));
  },
  /** For logits `[rows, classes]` and labels below `classes`: each row's loss, and its gradient. A negative label gives zeros. */
  crossEntropy(b, [logits, labels]: Two) {
    const [rows, classes] = logits.shape as [number, number];
    need(logits.shape.length === 2 && labels.shape.join() === String(rows), 'each row of logits needs a label');
    const logs = b.op('logSoftmax', [logits]);
    // Selected, not multiplied: a class that is masked with -Infinity must not give NaN.
    const chosen = b.op('equal', [b.reshape(labels, [rows, 1]), b.op('iota', [], { size: classes })]);
    const losses = b.op('neg', [b.reshape(rowSums(b, b.select(chosen, logs, 0)), [rows])]);
    const counts = b.op('lessEqual', [0, b.reshape(labels, [rows, 1])]);
    return [losses, b.select(counts, b.sub(b.op('exp', [logs]), b.cast(chosen)), 0)];
  },
  /** The cross-entropy of the logits `x · kernel` and, if it is asked for, its gradient for x. */
  linearCrossEntropy(b, [x, kernel, labels]: Three, attrs: { transposeB: boolean; gradient: boolean }) {
    const [losses, dLogits] = b.apply('crossEntropy', [b.matMul(x, kernel, false, attrs.transposeB), labels]) as Two;
    return attrs.gradient ? [losses, b.matMul(dLogits, kernel, false, !attrs.transposeB)] : losses;
  },

  /** Scaled dot-product attention over `[..., time, width]`. The axes before those broadcast. */
  attention(b, inputs: Value[], attrs: Attention) {
    const weights = attentionWeights(b, inputs, attrs);
    return b.matMul(attrs.dropped ? b.mul(weights, inputs.at(-1)!) : weights, inputs[2]!);
  },
  /** Takes dy and the inputs of `attention`, and gives the gradients of the query, the key and the value. */
  attentionGrad(b, [dy, ...inputs]: [...One, ...Value[]], attrs: Attention) {
    const [query, key, value] = inputs as Three;
    // In a graph that spells out both ops, these are the weights of the forward pass, and are computed once.
    const weights = attentionWeights(b, inputs, attrs);
    const drop = (x: Value): Value => (attrs.dropped ? b.mul(x, inputs.at(-1)!) : x);
    const dWeights = drop(b.matMul(dy, value, false, true));
    const dScores = b.mul(b.sub(dWeights, rowSums(b, b.mul(dWeights, weights))), weights);
    return [
      sumTo(b, b.mul(b.matMul(dScores, key), attrs.scale), query),
      sumTo(b, b.matMul(dScores, b.mul(query, attrs.scale), true), key),
      sumTo(b, b.matMul(drop(weights), dy, true), value),
    ];
  },
} satisfies Record<string, Composite>;
