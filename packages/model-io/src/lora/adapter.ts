import * as tf from '@tensorflow/tfjs';

/** A weight's sizes as a matrix. More than two axes are parted where the factors come out smallest. */
function matrixShape({ shape, size }: tf.Tensor): [rows: number, columns: number] {
  const choices = shape.slice(1).map((_, axis) => tf.util.sizeFromShape(shape.slice(0, axis + 1)));
  const [rows] = choices.sort((a, b) => a + size / a - (b + size / b));
  return [rows!, size / rows!];
}

/** A low-rank change to one weight, which then counts as `weight + scale · a · b`. */
export class Adapter {
  readonly weight: tf.Variable;
  readonly a: tf.Variable;
  readonly b: tf.Variable;
  readonly scale: number;

  constructor(weight: tf.Variable, rank: number, scale: number) {
    const [rows, columns] = matrixShape(weight);
    const bound = 1 / Math.sqrt(rows);
    this.weight = weight;
    this.scale = scale;
    this.a = tf.tidy(() =>
      tf.variable(tf.initializers.randomUniform({ minval: -bound, maxval: bound }).apply([rows, rank])),
    );
    this.b = tf.tidy(() => tf.variable(tf.zeros([rank, columns])));
  }

  /** What is added to the weight. */
  change(): tf.Tensor {
    return tf.reshape(tf.matMul(this.a, tf.mul(this.b, this.scale)), this.weight.shape);
  }

  /** Moves the change into the weight. The sum of the two stays what it was. */
  merge(): void {
    tf.tidy(() => {
      this.weight.assign(tf.add(this.weight, this.change()));
      this.b.assign(tf.zerosLike(this.b));
    });
  }
}
