import { withRandomStep, type LayersModel } from '@x/train';
import type { Command } from 'commander';
import { count, positive } from '../../flags.ts';
import type { Tf } from '../../task.ts';
import { normalizeText } from './read-text.ts';
import type { Vocabulary } from './vocabulary.ts';

export interface SampleFlags {
  prompt: string;
  sampleLength: number;
  temperature: number;
}

export function addSampleFlags(command: Command): void {
  command
    .option('--prompt <text>', 'what the sample starts with', normalizeText, '')
    .option('--sample-length <int>', 'characters to write', count, 300)
    .option('--temperature <number>', 'lower keeps the sample to likelier characters', positive, 0.7);
}

/** The prompt, and the model's way of going on from it. Control characters are replaced, so that it is safe to print. */
export function sample(tf: Tf, model: LayersModel, vocabulary: Vocabulary, flags: SampleFlags): string {
  const context = model.inputs[0]!.shape[1]!;
  // With no prompt, the model writes as at the start of a line.
  const tokens = flags.prompt
    ? [...vocabulary.encode(flags.prompt)]
    : [Math.max(vocabulary.characters.indexOf('\n'), 0)];
  const promptLength = tokens.length;

  const next = (): number => {
    const seen = tokens.slice(-context);
    // Attention is causal, so the padding after the last token changes nothing.
    const input = tf.tensor1d(seen, 'int32').pad([[0, context - seen.length]]);
    const [logits] = [model.apply(input.expandDims())].flat() as InstanceType<Tf['Tensor']>[];
    const last = logits!.slice([0, seen.length - 1], [1, 1]).flatten();
    return tf.multinomial(last.sub(last.max()).div(flags.temperature).flatten(), 1).dataSync()[0]!;
  };
  for (let step = 0; step < flags.sampleLength; step++) tokens.push(tf.tidy(() => withRandomStep(step, next)));
  return (flags.prompt + vocabulary.decode(tokens.slice(promptLength))).replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD');
}
