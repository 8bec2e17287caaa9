import type { Pretrained } from '@x/train';
import { loadTokenizer } from '@x/train/text';
import { count, positive, wholeNumber } from '../../flags.ts';
import type { Task } from '../../task.ts';
import { answer, baseOf } from './answer.ts';

export const predictAnswers: Task['predict'] = {
  description: "print the model's answer to each question",

  addFlags(command) {
    command
      .argument('<questions...>', 'what to ask, each in quotes')
      .option('--system <text>', 'a system message to put first')
      .option('--max-new-tokens <int>', 'the longest answer (default: 256)', count)
      .option(
        '--temperature <number>',
        'draw the tokens at random, as with 0.7 (default: take the likeliest)',
        positive,
      )
      .option('--seed <int>', 'the seed of those draws', wholeNumber);
  },

  async run(run, command) {
    const model = run.model as Pretrained;
    const { system, maxNewTokens, temperature, seed } = command.opts();
    const tokenizer = await loadTokenizer(baseOf(model).folder);
    const promptOf = (content: string): Int32Array =>
      tokenizer.hasChatTemplate || system
        ? tokenizer.encodePrompt([...(system ? [{ role: 'system', content: system }] : []), { role: 'user', content }])
        : tokenizer.encode(content).input_ids;
    const prompts = command.args.map(promptOf);
    if (prompts.length > 1 || !process.stdout.isTTY)
      return console.log((await answer(model, tokenizer, prompts, { maxNewTokens, temperature, seed })).join('\n'));

    const ids: number[] = [];
    let shown = 0;
    function show(text: string): void {
      process.stdout.write(text.slice(shown));
      shown = text.length;
    }
    // A token may end in the middle of a character.
    const onToken = (id: number): void => (ids.push(id), show(tokenizer.decode(ids).replace(/\uFFFD+$/, '')));
    show(`${await answer(model, tokenizer, prompts, { maxNewTokens, temperature, seed, onToken })}\n`);
  },
};
