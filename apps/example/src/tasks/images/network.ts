import type { LayersModel } from '@x/train';
import type { Tf } from '../../task.ts';

type Layer = LayersModel['layers'][number];

/** Larger pictures get more blocks, until their longer side is no more than this. */
const LAST_SIDE = 8;

/** Convolutions with batch norm, and one dense layer. */
export function network(tf: Tf, dims: readonly number[], classes: number, dropout: number): LayersModel {
  const { layers } = tf;
  // Pooling first leaves batch norm a quarter of the values. The low momentum suits runs of few steps.
  const block = (filters: number, { pooled }: { pooled: boolean }): Layer[] => [
    layers.conv2d({ filters, kernelSize: 3, padding: 'same', useBias: false }),
    ...(pooled ? [layers.maxPooling2d({ poolSize: 2, padding: 'same' })] : []),
    layers.batchNormalization({ momentum: 0.8 }),
    layers.reLU(),
  ];
  const blocks = [block(32, { pooled: true }), block(32, { pooled: false }), block(64, { pooled: true })];
  for (let side = Math.max(dims[0]!, dims[1]!) / 4; side > LAST_SIDE; side /= 2)
    blocks.push(block(64, { pooled: true }));
  return tf.sequential({
    layers: [
      layers.inputLayer({ inputShape: [...dims] }),
      ...blocks.flat(),
      ...block(64, { pooled: false }),
      layers.flatten(),
      layers.dropout({ rate: dropout }),
      layers.dense({ units: classes }),
    ],
  });
}
