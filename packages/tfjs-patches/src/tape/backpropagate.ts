import * as tf from '@tensorflow/tfjs';
import { retain, type TapeNode } from '../base/engine.ts';

/** Integers and booleans are constant almost everywhere, so no gradient passes through them. */
const isContinuous = ({ dtype }: tf.Tensor): boolean => dtype === 'float32' || dtype === 'complex64';

/** The ids of the continuous tensors that depend on any of `xs`. */
function dependents(tape: TapeNode[], xs: tf.Tensor[]): Set<number> {
  const ids = new Set(xs.filter(isContinuous).map((x) => x.id));
  for (const { inputs, outputs } of tape) {
    if (!Object.values(inputs).some((input) => input && ids.has(input.id))) continue;
    for (const output of outputs) if (isContinuous(output)) ids.add(output.id);
  }
  return ids;
}

/** The ids of the tensors from which `y` was computed. */
function sources(tape: TapeNode[], y: tf.Tensor): Set<number> {
  const ids = new Set([y.id]);
  for (const { inputs, outputs } of tape.toReversed()) {
    if (!outputs.some((output) => ids.has(output.id))) continue;
    for (const input of Object.values(inputs)) if (input) ids.add(input.id);
  }
  return ids;
}

/** The running sums of the gradients that have reached each tensor. */
class GradientSums {
  readonly #sums = new Map<number, tf.Tensor>();

  get({ id }: tf.Tensor): tf.Tensor | undefined {
    return this.#sums.get(id);
  }

  add({ id }: tf.Tensor, gradient: tf.Tensor): void {
    const earlier = this.#sums.get(id);
    this.#sums.set(id, retain(earlier ? tf.add(earlier, gradient) : gradient));
    earlier?.dispose();
  }

  release({ id }: tf.Tensor): void {
    this.#sums.get(id)?.dispose();
    this.#sums.delete(id);
  }

  dispose(): void {
    for (const sum of this.#sums.values()) sum.dispose();
  }
}

function passBack(node: TapeNode, wanted: Set<number>, sums: GradientSums): void {
  const { kernelName, inputs, outputs, gradient } = node;
  if (!gradient) {
    throw new Error(
      `Cannot compute the gradient: the op ${kernelName} has none. ` +
        'Pass its input through stopGradient if none should flow there, or give it one with tf.customGrad.',
    );
  }
  const gradients = gradient(
    outputs.map((output) => sums.get(output) ?? tf.fill(output.shape, 0)),
    ({ id }) => wanted.has(id),
  );
  for (const [name, input] of Object.entries(inputs)) {
    if (!input || !wanted.has(input.id)) continue;
    const dx = gradients[name]?.();
    if (!dx) throw new Error(`Cannot compute the gradient: the op ${kernelName} has none for its input '${name}'.`);
    if (dx.dtype !== 'float32' || !tf.util.arraysEqual(dx.shape, input.shape)) {
      throw new Error(
        `The gradient of ${kernelName} for its input '${name}' is ${dx.dtype} [${dx.shape.join()}], ` +
          `but must be float32 [${input.shape.join()}].`,
      );
    }
    sums.add(input, dx);
  }
}

/** The gradient of `y`, weighted by `dy`, for each of `xs`; undefined for one that `y` was not computed from. */
export function backpropagate(
  tape: TapeNode[],
  xs: tf.Tensor[],
  y: tf.Tensor,
  dy: tf.Tensor,
): (tf.Tensor | undefined)[] {
  const wanted = dependents(tape, xs);
  const sums = new GradientSums();
  try {
    if (wanted.has(y.id)) sums.add(y, dy);
    for (const node of tape.toReversed()) {
      if (!node.outputs.some((output) => sums.get(output))) continue;
      tf.tidy(() => passBack(node, wanted, sums));
      for (const output of node.outputs) sums.release(output);
    }
    let used: Set<number> | undefined;
    return xs.map((x) => {
      const sum = sums.get(x);
      if (sum) return tf.clone(sum);
      if (!(used ??= sources(tape, y)).has(x.id)) return undefined;
      if (isContinuous(x)) return tf.fill(x.shape, 0);
      throw new Error(
        `Cannot compute a gradient with respect to a tensor of type ${x.dtype}. ` +
          'Cast it to float32 first or, if it is a variable, make it non-trainable.',
      );
    });
  } finally {
    sums.dispose();
  }
}
