import type { Builder, Value } from '../../core/builder.ts';
import { need, type Composite, type One, type Three, type Two } from '../definition.ts';
import type { Convolution } from '../primitives.ts';

/** Which of the optional inputs there are: a penalty that is added to the scores, and a dropout mask for the weights. */
export interface Attention {
  penalized: boolean;
  dropped: boolean;
}

const lastAxis = ({ shape }: Value): number[] => [shape.length - 1];
const belowMaximum = (b: Builder, x: Value): Value => b.sub(x, b.reduce('max', x, lastAxis(x)));
const rowSums = (b: Builder, x: Value): Value => b.reduce('sum', x, lastAxis(x));

export const network = {
  linear: (b, [x, kernel, bias]: Three) => b.add(b.matMul(x, kernel), bias),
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
  /** For logits `[rows, classes]` and labels that are in range: each row's loss, and its gradient. */
  crossEntropy(b, [logits, labels]: Two) {
    const [rows, classes] = logits.shape as [number, number];
    need(logits.shape.length === 2 && labels.shape.join() === String(rows), 'each row of logits needs a label');
    const logs = b.op('logSoftmax', [logits]);
    // Selected, not multiplied: a class that is masked with -Infinity must not give NaN.
    const chosen = b.op('equal', [b.reshape(labels, [rows, 1]), b.op('iota', [], { size: classes })]);
    const losses = b.op('neg', [b.reshape(rowSums(b, b.select(chosen, logs, 0)), [rows])]);
    return [losses, b.sub(b.op('exp', [logs]), b.cast(chosen))];
  },

  /** Scaled dot-product attention over `[..., time, width]`. The attention weights follow, for the gradient. */
  attention(b, [query, key, value, ...optional]: [...Three, ...Value[]], { penalized, dropped }: Attention) {
    const scores = b.matMul(b.mul(query, query.shape.at(-1)! ** -0.5), key, false, true);
    const weights = b.op('softmax', [penalized ? b.add(scores, optional[0]!) : scores]);
    return [b.matMul(dropped ? b.mul(weights, optional.at(-1)!) : weights, value), weights];
  },
  attentionGrad(b, [dy, y, weights, query, key, value, mask]: [...Three, ...Three, Value?]) {
    const scale = query.shape.at(-1)! ** -0.5;
    const drop = (x: Value): Value => (mask ? b.mul(x, mask) : x);
    // The softmax's gradient needs the sum of weights times their gradients, which equals this smaller one.
    const dScores = b.mul(b.sub(drop(b.matMul(dy, value, false, true)), rowSums(b, b.mul(dy, y))), weights);
    const dKey = b.matMul(dScores, b.mul(query, scale), true);
    return [b.mul(b.matMul(dScores, key), scale), dKey, b.matMul(drop(weights), dy, true)];
  },
} satisfies Record<string, Composite>;
