import * as tf from '@tensorflow/tfjs';
import { liveSeed } from '../compile/tracing/hints.ts';
import { isNative, nativeBackend } from '../native/binding.ts';
import { nativeOp } from '../native/native-op.ts';
import { draw } from './draw.ts';
import { nextSeed } from './stream.ts';

const COLUMNS = 1024;
/** Below this size the extra ops of `keptByBytes` cost more than they save. */
const MIN_SIZE_FOR_BYTES = 16 * COLUMNS;
const [INT32, UINT8, FLOAT] = [{ type: 'int32' }, { type: 'uint8' }, { type: 'float32' }] as const;

/** Zeroes each element with probability `rate`, and scales the rest up. A seed picks another stream of masks. */
export function dropout(x: tf.Tensor, rate: number, noiseShape?: (number | null)[], seed?: number): tf.Tensor {
  if (!(rate >= 0 && rate < 1)) throw new RangeError(`A dropout rate must be at least 0 and under 1, not ${rate}.`);
  if (rate === 0) return x.clone();
  const shape = noiseShape?.map((size, axis) => size ?? x.shape[axis]!) ?? x.shape;
  const size = tf.util.sizeFromShape(shape);
  const byBytes = size >= MIN_SIZE_FOR_BYTES && rate < 0.99 && isNative() && !nativeBackend().isUsingGpuDevice;
  return tf.tidy(() => {
    const kept = byBytes
      ? tf.reshape(keptByBytes(size, rate, seed), shape)
      : tf.greaterEqual(draw('uniform', shape, seed), rate);
    return tf.mul(x, tf.mul(tf.cast(kept, 'float32'), 1 / (1 - rate)));
  });
}

/**
 * Random bits are most of dropout's cost on a CPU, so each element gets 8 and not 32. Each column's threshold is
 * rounded up or down at random, which keeps every element's probability at `rate` and not at a multiple of 1/256.
 */
function keptByBytes(size: number, rate: number, salt?: number): tf.Tensor {
  const rows = Math.ceil(size / COLUMNS);
  const inputs = [tf.tensor1d([(rows * COLUMNS) / 4], 'int32'), liveSeed(() => nextSeed(salt))];
  const words = nativeOp('StatelessRandomUniformFullInt', inputs, { dtype: INT32, T: INT32, Tseed: INT32 });
  const bytes = nativeOp('Bitcast', words, { T: INT32, type: UINT8 });
  const table = nativeOp('Reshape', [...bytes, tf.tensor1d([rows, COLUMNS], 'int32')], { T: UINT8, Tshape: INT32 });
  const thresholds = nativeOp('Cast', [tf.add(draw('uniform', [COLUMNS], salt), 256 * rate)], {
    SrcT: FLOAT,
    DstT: UINT8,
  });
  const kept = tf.reshape(nativeOp('GreaterEqual', [...table, ...thresholds], { T: UINT8 })[0]!, [rows * COLUMNS]);
  return kept.size === size ? kept : tf.slice(kept, 0, size);
}
