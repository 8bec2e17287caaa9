import { AdamW, crossEntropy, warmupCosineSchedule } from '@x/train';
import { pattern, wholeNumber } from '../../flags.ts';
import type { Task } from '../../task.ts';
import { isFile } from '../base.ts';
import { classMetrics } from '../classes.ts';
import { Texts } from './data.ts';
import { HEAD, onFolder, onOnnx, type EncoderFlags } from './network.ts';
import { predictTexts } from './predict.ts';

/** The share of all optimizer steps over which the rate rises. */
const WARM_UP = 0.1;
/** What the common encoders call the matrices that make queries and values. */
const QUERIES_AND_VALUES = 'query|value|[qv]_(lin|proj)|\\b[qv]\\b|c_attn|qkv|in_proj';

export const classify: Task<Texts, EncoderFlags> = {
  name: 'classify',
  description: "classify a table's texts, by fine-tuning a pretrained model",
  Data: Texts,
  defaults: { epochs: 3, lr: 0.001, dropout: 0.1 },
  // These may move: the tokens are compared on resume.
  freeFlags: ['file', 'tokenizer'],

  addFlags(command) {
    command
      .option(
        '--lora <rank>',
        'the rank of the adapters; 0 trains the whole encoder, at a twentieth of the rate',
        wholeNumber,
        8,
      )
      .option('--lora-match <pattern>', 'the matrices to adapt', pattern, QUERIES_AND_VALUES);
  },

  async build({ tf, data, flags }) {
    const { classes } = data.stateDict();
    const steps = flags.epochs * Math.ceil(data.trainDataloader().length / flags.accumulate);
    const groups = flags.lora === 0 ? [{ match: new RegExp(`^(?!${HEAD.source})`), lr: flags.lr / 20 }] : [];
    return {
      ...(await (isFile(flags.base) ? onOnnx(tf, classes.length, flags) : onFolder(classes, flags))),
      omitFrozen: true,
      files: data.tokenizerFiles,
      optimizer: new AdamW({ lr: flags.lr, weightDecay: 0.01, groups }),
      loss: crossEntropy(),
      clipNorm: 1,
      schedule: warmupCosineSchedule({
        warmupSteps: Math.floor(steps * WARM_UP),
        tTotal: steps,
        warmupMultiplier: 0.1,
      }),
      scheduleBy: 'step',
      metrics: classMetrics(classes),
      classNames: classes,
    };
  },

  predict: predictTexts,
};
