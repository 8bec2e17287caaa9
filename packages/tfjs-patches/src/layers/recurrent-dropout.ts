import * as tf from '@tensorflow/tfjs';
import { family } from './layer-tree.ts';
import { wrap } from '../base/patch.ts';

type Masks = Partial<Record<'dropoutMask' | 'recurrentDropoutMask', tf.Tensor | tf.Tensor[] | null>>;

/**
 * Frees a recurrent layer's dropout masks when its sequence ends. Stock cells keep them until the next call,
 * and the cells of `tf.layers.rnn` keep their first masks for ever.
 */
export function repairRecurrentDropout(): void {
  wrap(
    tf.RNN.prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        try {
          return stock.call(this, inputs, kwargs);
        } finally {
          for (const cell of family(this)) freeMasks(cell as Masks);
        }
      },
  );
}

function freeMasks(cell: Masks): void {
  for (const field of ['dropoutMask', 'recurrentDropoutMask'] as const) {
    if (!cell[field]) continue;
    tf.dispose(cell[field]);
    cell[field] = null;
  }
}
