import type * as tf from '@tensorflow/tfjs';
import { RmsNormalization } from '../../layers/rms-normalization.ts';

/** Keras's RMSNormalization drops its input's padding mask, whereas our `RmsNormalization` passes the mask on. */
export class MaskEndingRmsNormalization extends RmsNormalization {
  static override readonly className = 'KerasRmsNormalization' as never;

  override computeMask(): tf.Tensor {
    return null!;
  }
}
