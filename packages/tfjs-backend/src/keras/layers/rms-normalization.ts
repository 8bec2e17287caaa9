import type * as tf from '@tensorflow/tfjs';
import { RmsNormalization } from '../../layers/rms-normalization.ts';

/** Keras's layer ends a mask, unlike its other norms and ours. */
export class MaskEndingRmsNormalization extends RmsNormalization {
  static override readonly className = 'KerasRmsNormalization' as never;

  override computeMask(): tf.Tensor {
    return null!;
  }
}
