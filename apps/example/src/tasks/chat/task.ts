import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  AdamW,
  addLora,
  crossEntropy,
  exportGguf,
  loadPretrained,
  warmupCosineSchedule,
  type Pretrained,
} from '@x/train';
import { pattern, wholeNumber } from '../../flags.ts';
import type { Task } from '../../task.ts';
import { ChatFile } from './data.ts';
import { logAnswers } from './log-answers.ts';
import { predictAnswers } from './predict.ts';

/** The share of all optimizer steps over which the rate rises. */
const WARM_UP = 0.05;

export const chat: Task<ChatFile, { lora: number; loraMatch?: string; gguf?: true }> = {
  name: 'chat',
  description: 'teach a pretrained language model the answers in a file of chats',
  Data: ChatFile,
  defaults: { epochs: 3, lr: 0.0005, dropout: 0 },
  // These may move: the tokens and the frozen weights are compared on resume.
  freeFlags: ['file', 'base', 'gguf'],

  addFlags(command) {
    command
      .option(
        '--lora <rank>',
        'the rank of the adapters; 0 trains the whole model, at a twentieth of the rate',
        wholeNumber,
        16,
      )
      .option('--lora-match <pattern>', 'the matrices to adapt (default: all those of the layers)', pattern)
      .option('--gguf', 'also write model.gguf, for llama.cpp and Ollama');
  },

  async build({ data, flags }) {
    const { lora: rank, loraMatch, dropout } = flags;
    if (rank === 0 && (loraMatch !== undefined || dropout > 0))
      throw new Error('--lora-match and --dropout are for adapters, and --lora 0 has none.');
    // The adapter names its base, which must be found from any folder.
    const source = data.options.base;
    const base = await loadPretrained(existsSync(source) ? resolve(source) : source, { head: 'causal-lm' });
    if (flags.gguf && !/^(llama|qwen[23])$/.test(String(base.config.model_type)))
      throw new Error(`--gguf is for llama, qwen2 and qwen3 models, not ${base.config.model_type}.`);
    if (data.greatestId >= Number(base.config.vocab_size))
      throw new Error(
        `The chats have the token ${data.greatestId}, but the model has only ${base.config.vocab_size}. Its tokenizer is another model's.`,
      );
    const match = loraMatch === undefined ? undefined : new RegExp(loraMatch);
    const model = rank === 0 ? base : addLora(base, { match, rank, alpha: 2 * rank, dropout });
    const steps = flags.epochs * Math.ceil(data.trainDataloader().length / flags.accumulate);
    return {
      model,
      pretrained: () => model,
      prepare: (trainer) => logAnswers(trainer, model, data, flags.epochs),
      omitFrozen: true,
      optimizer: new AdamW({ lr: rank === 0 ? flags.lr / 20 : flags.lr, weightDecay: 0 }),
      loss: crossEntropy({ ignoreIndex: -100 }),
      clipNorm: 1,
      schedule: warmupCosineSchedule({
        warmupSteps: Math.floor(steps * WARM_UP),
        tTotal: steps,
        warmupMultiplier: 0.1,
      }),
      scheduleBy: 'step',
    };
  },

  async afterTraining({ model, flags, out }) {
    if (flags.gguf) await exportGguf(model as Pretrained, join(out, 'model.gguf'));
  },

  predict: predictAnswers,
};
