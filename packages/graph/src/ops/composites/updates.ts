import type { Builder, Value } from '../../core/builder.ts';
import type { Composite, One, Three, Two } from '../definition.ts';
import { allAxes } from '../primitives.ts';

const follow = (b: Builder, average: Value, x: Value, decay: Value): Value =>
  b.add(average, b.mul(b.sub(x, average), b.sub(1, decay)));

/** An optimizer's update takes the weight and its moments first, and gives their new values in that order. */
export const updates = {
  sgd: (b, [weight, gradient, rate]: Three) => b.sub(weight, b.mul(gradient, rate)),
  momentum(b, [weight, velocity, gradient, rate, decay]: [...Two, ...Three], { nesterov }: { nesterov: boolean }) {
    const next = b.add(b.mul(velocity, decay), gradient);
    return [b.sub(weight, b.mul(nesterov ? b.add(gradient, b.mul(next, decay)) : next, rate)), next];
  },
  /** The corrections for bias are the caller's, folded into the rate and epsilon. */
  adam(b, [weight, mean, square, gradient, rate, beta1, beta2, epsilon]: [...Three, ...Two, ...Three]) {
    const nextMean = follow(b, mean, gradient, beta1);
    const nextSquare = follow(b, square, b.op('square', [gradient]), beta2);
    const step = b.div(b.mul(nextMean, rate), b.add(b.op('sqrt', [nextSquare]), epsilon));
    return [b.sub(weight, step), nextMean, nextSquare];
  },
  /** A scalar, for the norm of gradients. */
  sumOfSquares: (b, [x]: One) => b.reshape(b.reduce('sum', b.op('square', [x]), allAxes(x)), []),
} satisfies Record<string, Composite>;
