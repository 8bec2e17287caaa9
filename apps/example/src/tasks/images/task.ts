import { Accuracy, AdamW, ConfusionMatrix, crossEntropy, warmupCosineSchedule } from '@x/train';
import type { Task } from '../../task.ts';
import { Images } from './data.ts';
import { network } from './network.ts';
import { predictPictures } from './predict.ts';

/** The share of all optimizer steps over which the rate rises. */
const WARM_UP = 0.15;
/** With more classes, a confusion matrix is unreadable. */
const MAX_CONFUSION_CLASSES = 30;

export const images: Task<Images> = {
  name: 'images',
  description: 'classify pictures from IDX files or from a folder for each class',
  Data: Images,
  defaults: { epochs: 4, lr: 0.004, dropout: 0.2 },
  // The folder may move: its pictures are compared on resume.
  freeFlags: ['dataDir', 'mirror', 'lenient'],

  build({ tf, data, flags }) {
    const { classes } = data;
    const steps = flags.epochs * Math.ceil(data.trainDataloader().length / flags.accumulate);
    const warmupSteps = Math.floor(steps * WARM_UP);
    const showsConfusion = classes.length <= MAX_CONFUSION_CLASSES;
    return {
      model: network(tf, data.dims, classes.length, flags.dropout),
      optimizer: new AdamW({
        lr: flags.lr,
        weightDecay: 0.1,
        groups: [{ match: /(bias|gamma|beta)$/, weightDecay: 0 }],
      }),
      loss: crossEntropy({ labelSmoothing: 0.05 }),
      schedule: warmupCosineSchedule({ warmupSteps, tTotal: steps, warmupMultiplier: 0.05 }),
      scheduleBy: 'step',
      metrics: { accuracy: new Accuracy(), ...(showsConfusion && { confusion: new ConfusionMatrix() }) },
      classNames: classes,
    };
  },

  predict: predictPictures,
};
