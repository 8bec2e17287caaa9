// Probabilities that were averaged or dropped out must not be mistaken for logits. This file tells such "mixing" ops
// from ops whose output may be logits, such as a dense layer, a gate or a logarithm.
import * as tf from '@tensorflow/tfjs';

/** These kernels average, scale, pick or repeat their inputs, so they do not turn probabilities into logits. */
const MIXING = new Set<string>([
  ...[tf.Mean, tf.Sum, tf.Max, tf.Min, tf.Prod, tf.AvgPool, tf.AvgPool3D, tf.MaxPool, tf.MaxPool3D],
  ...[tf.Add, tf.AddN, tf.Sub, tf.Multiply, tf.RealDiv, tf.Maximum, tf.Minimum, tf.Select, tf.Relu, tf.Concat],
  ...[tf.Tile, tf.Reverse, tf.PadV2, tf.MirrorPad, tf.ResizeBilinear, tf.ResizeNearestNeighbor, tf.GatherNd],
  ...[tf.SpaceToBatchND, tf.BatchToSpaceND, tf.DepthToSpace],
]);

/** "Weights" here are mixing factors, such as masks and noise: tensors made from scalars, integers and booleans. */
const weights = new WeakSet<tf.Tensor>();

const isWeight = (tensor: tf.Tensor | undefined): boolean =>
  !tensor || tensor.rank === 0 || tensor.dtype !== 'float32' || weights.has(tensor);

/** Notes a kernel's outputs as weights if all its inputs are. Call it for each kernel that reads no probabilities. */
export function noteWeights(inputs: tf.NamedTensorMap, outputs: tf.Tensor[]): void {
  for (const name in inputs) if (!isWeight(inputs[name])) return;
  for (const output of outputs) weights.add(output);
}

/** Whether a kernel only mixes probabilities: each of its other inputs must be a mixing factor, such as a mask. */
export function isMix(
  kernel: string,
  inputs: tf.NamedTensorMap,
  areProbabilities: (input: tf.Tensor) => boolean,
): boolean {
  if (!MIXING.has(kernel)) return false;
  // `1 - p` is a probability, whereas `p - 0.5` and `p - q` have either sign, and may be meant as logits.
  if (kernel === tf.Sub && areProbabilities(inputs.a!)) return false;
  const all = Object.values(inputs);
  const others = all.filter((input) => !areProbabilities(input) && !isWeight(input));
  if (others.length === 0) return true;
  // A float tensor with one factor for each row also counts as a mixing factor, like the mask in a masked mean.
  const isScaling = kernel === tf.Multiply || (kernel === tf.RealDiv && others[0] === inputs.b);
  return isScaling && others[0]!.shape.at(-1) === 1 && (all.find(areProbabilities)!.shape.at(-1) ?? 1) > 1;
}
