import { Accuracy, AdamW, ConfusionMatrix, cosineAnnealingLR, crossEntropy } from '@x/train';
import type { Task } from '../../task.ts';
import { Digits } from './data.ts';

export const digits: Task<Digits> = {
  name: 'digits',
  description: 'classify handwritten digits with a small convolutional network',
  Data: Digits,
  defaults: { epochs: 10, lr: 0.01, dropout: 0.2 },

  build({ tf, data, flags }) {
    const model = tf.sequential({
      layers: [
        tf.layers.conv2d({
          inputShape: [...data.dims],
          filters: 16,
          kernelSize: 3,
          padding: 'same',
          activation: 'relu',
        }),
        tf.layers.conv2d({ filters: 32, kernelSize: 3, activation: 'relu' }),
        tf.layers.maxPooling2d({ poolSize: 2 }),
        tf.layers.flatten(),
        tf.layers.dropout({ rate: flags.dropout }),
        tf.layers.dense({ units: 10 }),
      ],
    });
    return {
      model,
      optimizer: new AdamW({ lr: flags.lr }),
      loss: crossEntropy(),
      schedule: cosineAnnealingLR({ tMax: flags.epochs }),
      metrics: { accuracy: new Accuracy(), confusion: new ConfusionMatrix() },
    };
  },
};
