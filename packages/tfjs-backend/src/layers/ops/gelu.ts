import * as tf from '@tensorflow/tfjs';
import { fused } from './fused.ts';

/** `x · Φ(x)`, with the exact normal distribution function. */
export function gelu(x: tf.Tensor): tf.Tensor {
  return fused([x], () => {
    const scaled = tf.mul(x, Math.SQRT1_2);
    const cumulative = tf.add(tf.mul(tf.erf(scaled), 0.5), 0.5);
    return {
      value: tf.mul(x, cumulative),
      saved: [scaled, cumulative],
      backward: (dy, [u, phi]) => [
        () => {
          // x · φ(x) is u · exp(-u²) / √π. Inside the exponent, the constant costs no pass of its own.
          const density = tf.exp(tf.sub(-Math.log(Math.PI) / 2, tf.square(u!)));
          return tf.mul(tf.add(tf.mul(density, u!), phi!), dy);
        },
      ],
    };
  });
}
