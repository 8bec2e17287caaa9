import * as tf from '@tensorflow/tfjs';

/** A weight's sizes as a matrix. More than two axes are parted where the factors come out smallest. */
function matrixShape({ shape, size }: tf.Tensor): [rows: number, columns: number] {
  const choices = shape.slice(1).map((_, axis) => tf.util.sizeFromShape(shape.slice(0, axis + 1)));
  const [rows] = choices.sort((a, b) => a + size / a - (b + size / b));
  return [rows!, size / rows!];
}

/** What `addLora` was given, or took by default. */
export interface LoraSettings {
  rank: number;
  alpha: number;
  dropout: number;
}

/** A low-rank change to one weight, which then counts as `weight + scale · left · right`. */
export class Adapter {
  readonly weight: tf.Variable;
  /** The factor on the side of the inputs, which starts at random, and that of the outputs, which starts at zero. */
  readonly a: tf.Variable;
  readonly b: tf.Variable;
  readonly left: tf.Variable;
  readonly right: tf.Variable;
  readonly scale: number;
  readonly dropout: number;

  /** `hasOutputsFirst` is for the weights of a Linear and a Conv2d. Their factors then have the shapes that PEFT's have. */
  constructor(weight: tf.Variable, { rank, alpha, dropout }: LoraSettings, hasOutputsFirst: boolean) {
    const [inputs, outputs] = hasOutputsFirst
      ? [weight.size / weight.shape[0]!, weight.shape[0]!]
      : matrixShape(weight);
    const bound = 1 / Math.sqrt(inputs);
    const random = tf.initializers.randomUniform({ minval: -bound, maxval: bound });
    this.weight = weight;
    this.scale = alpha / rank;
    this.dropout = dropout;
    this.a = tf.tidy(() => tf.variable(random.apply(hasOutputsFirst ? [rank, inputs] : [inputs, rank])));
    this.b = tf.tidy(() => tf.variable(tf.zeros(hasOutputsFirst ? [outputs, rank] : [rank, outputs])));
    [this.left, this.right] = hasOutputsFirst ? [this.b, this.a] : [this.a, this.b];
  }

  /** What is added to the weight. */
  change(): tf.Tensor {
    return tf.reshape(tf.matMul(this.left, tf.mul(this.right, this.scale)), this.weight.shape);
  }

  /** Moves the change into the weight. The sum of the two stays what it was. */
  merge(): void {
    tf.tidy(() => {
      this.weight.assign(tf.add(this.weight, this.change()));
      this.b.assign(tf.zerosLike(this.b));
    });
  }
}
