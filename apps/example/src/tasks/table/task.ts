import { join } from 'node:path';
import { AdamW, cosineAnnealingLR, crossEntropy, F1Score, readCheckpoint } from '@x/train';
import { MeanAbsoluteError, meanSquaredError, R2Score, RootMeanSquaredError, type Metric } from '@x/train';
import { TableEncoder, type TableEncoderState } from '@x/train/table';
import { chooseFolder } from '../../run-folder.ts';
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

/** A run goes on with the inputs that it began with. The Trainer reports a checkpoint that is damaged or of another run. */
async function storedEncoder(out: string): Promise<TableEncoder | undefined> {
  const checkpoint = await readCheckpoint(join(out, 'checkpoints')).catch(() => undefined);
  const { settings, data } = (checkpoint?.state ?? {}) as {
    settings?: { task: string };
    data?: { module: TableEncoderState };
  };
  return settings?.task === 'table' ? new TableEncoder(data!.module) : undefined;
}

export const table: Task<TableData> = {
  name: 'table',
  description: 'predict a column of a table from the others',
  Data: TableData,
  defaults: { epochs: 30, lr: 0.005, dropout: 0.1 },

  async build({ tf, data, flags }) {
    const { encoder } = data.split(flags.resume ? await storedEncoder(chooseFolder('table', flags)) : undefined);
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
