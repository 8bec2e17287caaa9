import { AdamW, cosineAnnealingLR, crossEntropy, F1Score } from '@x/train';
import { MeanAbsoluteError, meanSquaredError, R2Score, RootMeanSquaredError, type Metric } from '@x/train';
import type { TableEncoder } from '@x/train/table';
import type { Recipe, Task } from '../../task.ts';
import { classMetrics } from '../classes.ts';
import { TableData } from './data.ts';
import { predictRows } from './predict.ts';

/** The model sees a scaled target. This reports an error in the target's own units. */
function inOwnUnits(metric: Metric, encoder: TableEncoder): Metric {
  const scaled = metric.compute.bind(metric);
  return Object.assign(metric, { compute: () => scaled() * encoder.targetStd });
}

function objective(encoder: TableEncoder): Pick<Recipe, 'loss' | 'metrics' | 'classNames'> {
  if (encoder.task === 'regression') {
    const mae = inOwnUnits(new MeanAbsoluteError(), encoder);
    const rmse = inOwnUnits(new RootMeanSquaredError(), encoder);
    return { loss: meanSquaredError(), metrics: { mae, rmse, r2: new R2Score() } };
  }
  const metrics = classMetrics(encoder.classes, { f1: new F1Score({ average: 'macroPresent' }) });
  return { loss: crossEntropy(), metrics, classNames: encoder.classes };
}

export const table: Task<TableData> = {
  name: 'table',
  description: 'predict a column of a CSV or TSV file from the others',
  Data: TableData,
  defaults: { epochs: 30, lr: 0.005, dropout: 0.1 },

  build({ tf, data: { encoder }, flags }) {
    const model = tf.sequential({
      layers: [
        tf.layers.dense({ inputShape: [encoder.numFeatures], units: 64, activation: 'relu' }),
        tf.layers.dropout({ rate: flags.dropout }),
        tf.layers.dense({ units: 64, activation: 'relu' }),
        tf.layers.dense({ units: encoder.task === 'regression' ? 1 : encoder.classes.length }),
      ],
    });
    const schedule = cosineAnnealingLR({ tMax: flags.epochs });
    return { model, optimizer: new AdamW({ lr: flags.lr }), schedule, ...objective(encoder) };
  },

  predict: predictRows,
};
