import { Accuracy, AdamW, crossEntropy, warmupCosineSchedule, type LayersModel } from '@x/train';
import { count } from '../../flags.ts';
import type { Task } from '../../task.ts';
import { Characters, type TextState } from './data.ts';
import { addSampleFlags, sample, type SampleFlags } from './sample.ts';
import { transformer } from './transformer.ts';
import { Vocabulary } from './vocabulary.ts';

/** The share of all optimizer steps over which the rate rises. */
const WARM_UP = 0.05;

export const text: Task<Characters, SampleFlags & Record<'width' | 'heads' | 'blocks', number>> = {
  name: 'text',
  description: 'learn a text file with a character-level transformer, and write a sample',
  Data: Characters,
  defaults: { epochs: 20, lr: 0.01, dropout: 0.1 },
  // The file may move: its contents are compared on resume.
  freeFlags: ['file', 'prompt', 'sampleLength', 'temperature'],

  addFlags(command) {
    command
      .option('--width <int>', "the size of each character's vector", count, 64)
      .option('--heads <int>', 'attention heads; they must divide the width', count, 4)
      .option('--blocks <int>', 'transformer blocks', count, 2);
    addSampleFlags(command);
  },

  build({ tf, data, flags }) {
    if (flags.width % flags.heads !== 0) {
      throw new Error(`--heads (${flags.heads}) must divide --width (${flags.width}).`);
    }
    // A prompt that cannot be used should fail before the training, not after it.
    data.vocabulary.encode(flags.prompt);
    const steps = flags.epochs * Math.ceil(data.trainDataloader().length! / flags.accumulate);
    return {
      model: transformer(tf, {
        ...flags,
        vocabulary: data.vocabulary.characters.length,
        context: data.options.context,
      }),
      optimizer: new AdamW({
        lr: flags.lr,
        weightDecay: 0.1,
        groups: [{ match: /(bias|gamma|beta)$/, weightDecay: 0 }],
      }),
      loss: crossEntropy(),
      clipNorm: 1,
      schedule: warmupCosineSchedule({ warmupSteps: Math.ceil(steps * WARM_UP), tTotal: steps, warmupMultiplier: 0.1 }),
      scheduleBy: 'step',
      metrics: { accuracy: new Accuracy() },
    };
  },

  afterTraining({ tf, model, data, flags }) {
    console.log(`Sample:\n${sample(tf, model as LayersModel, data.vocabulary, flags)}`);
  },

  predict: {
    description: "write a sample with a finished run's model",
    addFlags: addSampleFlags,
    async run({ tf, model, dataState }, command) {
      console.log(
        sample(tf, model as LayersModel, new Vocabulary((dataState as TextState).vocabulary), command.opts()),
      );
    },
  },
};
