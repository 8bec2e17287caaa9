import { AdamW, crossEntropy, warmupCosineSchedule } from '@x/train';
import type { Task } from '../../task.ts';
import { classMetrics } from '../classes.ts';
import { addBaseFlags, onBase, type BaseFlags } from './base.ts';
import { Images } from './data.ts';
import { network } from './network.ts';
import { predictPictures } from './predict.ts';

/** The share of all optimizer steps over which the rate rises. */
const WARM_UP = 0.15;

export const images: Task<Images, BaseFlags> = {
  name: 'images',
  description: 'classify pictures from IDX files or from a folder for each class',
  Data: Images,
  defaults: { epochs: 4, lr: 0.004, dropout: 0.2 },
  addFlags: addBaseFlags,
  // The folder may move: its pictures are compared on resume. So are the weights that scale the pixels.
  freeFlags: ['dataDir', 'mirror', 'lenient', 'pixels'],

  async build({ tf, data, flags }) {
    const { classes, dims } = data;
    const { base } = flags;
    if (base === undefined && (flags.pixels ?? flags.cut ?? flags.unfreeze) !== undefined) {
      throw new Error('--pixels, --cut and --unfreeze describe a pretrained model. Name one with --base.');
    }
    const steps = flags.epochs * Math.ceil(data.trainDataloader().length / flags.accumulate);
    const warmupSteps = Math.floor(steps * WARM_UP);
    return {
      ...(base === undefined
        ? { model: network(tf, dims, classes.length, flags.dropout) }
        : { ...(await onBase({ tf, dims, classes, flags }, base)), omitFrozen: true }),
      optimizer: new AdamW({
        lr: flags.lr,
        weightDecay: 0.1,
        groups: [
          ...(flags.unfreeze === undefined
            ? []
            : [{ match: /^(?!.*new_classifier)/, lr: flags.lr / 10, weightDecay: 0 }]),
          { match: /(bias|gamma|beta)$/, weightDecay: 0 },
        ],
      }),
      loss: crossEntropy({ labelSmoothing: 0.05 }),
      schedule: warmupCosineSchedule({ warmupSteps, tTotal: steps, warmupMultiplier: 0.05 }),
      scheduleBy: 'step',
      metrics: classMetrics(classes),
      classNames: classes,
    };
  },

  predict: predictPictures,
};
