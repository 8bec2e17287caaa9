import * as tf from '@tensorflow/tfjs';
import { dropoutMask, reshaped } from '@x/tfjs-patches/internal';

/** A matrix that is `base + scale · a · b`. `base` has the weight's own shape. */
export interface Factors {
  base: tf.Tensor;
  a: tf.Tensor;
  b: tf.Tensor;
  scale: number;
  /** The share of a product's inputs that the factors do not see. */
  dropout: number;
}

/** A tensor that holds such a matrix's values, row by row or column by column. */
interface View extends Factors {
  isTransposed: boolean;
}

type Inputs = Record<string, tf.Tensor | undefined>;

function isMatrix({ shape, size }: tf.Tensor, { a, b, isTransposed }: View): boolean {
  const [rows, columns] = isTransposed ? [b.shape[1], a.shape[0]] : [a.shape[0], b.shape[1]];
  return shape.at(-2) === rows && shape.at(-1) === columns && size === rows! * columns!;
}

function times(x: tf.Tensor, { base, a, b, scale, dropout }: Factors, transpose: boolean): tf.Tensor {
  const rows = reshaped(x, [x.size / x.shape.at(-1)!, x.shape.at(-1)!]);
  const [first, second] = transpose ? [b, a] : [a, b];
  const kept = dropout > 0 ? tf.mul(rows, dropoutMask(rows.shape, dropout)) : rows;
  const change = tf.matMul(tf.mul(tf.matMul(kept, first, false, transpose), scale), second, false, transpose);
  const y = tf.add(tf.matMul(rows, reshaped(base, [a.shape[0]!, b.shape[1]!]), false, transpose), change);
  return reshaped(y, [...x.shape.slice(0, -1), y.shape[1]!]);
}

function lookUp(indices: tf.Tensor, { base, a, b, scale }: Factors): tf.Tensor {
  const change = tf.matMul(tf.mul(tf.gather(a, tf.reshape(indices, [-1])), scale), b);
  return tf.add(tf.gather(base, indices), tf.reshape(change, [...indices.shape, b.shape[1]!]));
}

/**
 * While `forward` runs, products with these weights and look-ups in them take the factors one by one.
 * The values stay the same, and no gradient has the size of a weight.
 */
export function withFactoredOps<Result>(weights: ReadonlyMap<tf.Tensor, Factors>, forward: () => Result): Result {
  const engine = tf.engine();
  const { runKernel } = engine;
  const views = new Map([...weights].map(([{ id }, factors]) => [id, { ...factors, isTransposed: false }]));
  const hasDropout = [...weights.values()].some(({ dropout }) => dropout > 0);

  function run(kernel: string, inputs: Inputs, attrs?: tf.NamedAttrMap): tf.Tensor {
    const { a, b, x, indices } = inputs;
    const operand = kernel === tf.BatchMatMul ? b : x;
    const view = operand && views.get(operand.id);
    if (view && kernel === tf.BatchMatMul && isMatrix(b!, view) && !attrs?.transposeA && a!.rank >= b!.rank) {
      return tf.tidy(() => times(a!, view, view.isTransposed !== Boolean(attrs?.transposeB)));
    }
    if (view && kernel === tf.GatherV2 && weights.has(x!) && x!.rank === 2 && !attrs?.axis && !attrs?.batchDims) {
      return tf.tidy(() => lookUp(indices!, view));
    }
    const isView = kernel === tf.Reshape || kernel === tf.Identity;
    const isTranspose = view && kernel === tf.Transpose && isMatrix(x!, view) && String(attrs?.perm) === '1,0';
    if (hasDropout && !isView && !isTranspose && Object.values(inputs).some((input) => views.has(input?.id ?? -1))) {
      throw new Error(
        `LoRA's dropout is for products and look-ups, but an adapted weight is used by ${kernel}. Narrow match, or leave dropout out.`,
      );
    }
    const output = runKernel.call(engine, kernel, inputs as tf.NamedTensorMap, attrs) as tf.Tensor;
    if (view && isView) views.set(output.id, view);
    if (isTranspose) views.set(output.id, { ...view, isTransposed: !view.isTransposed });
    return output;
  }

  Object.assign(engine, { runKernel: run });
  try {
    return forward();
  } finally {
    Object.assign(engine, { runKernel });
  }
}
