import { Events, getRank, type Pretrained, type Trainer } from '@x/train';
import { answer, baseOf } from './answer.ts';
import type { ChatFile } from './data.ts';

const NEW_TOKENS = 32;
const MOST_TIMES = 10;

/** Logs the model's answers to a few prompts: before the training, and after up to ten of its epochs. */
export function logAnswers(
  trainer: Trainer,
  model: Pretrained,
  { tokenizer, prompts }: ChatFile,
  epochs: number,
): void {
  const room = Number(baseOf(model).config.n_positions ?? 512) - NEW_TOKENS;
  const shown = prompts.filter(({ length }) => length <= room);
  if (getRank() > 0 || shown.length === 0) return;

  async function log(step: number): Promise<void> {
    const answers = await answer(model, tokenizer, shown, { maxNewTokens: NEW_TOKENS });
    const rows = shown.map((prompt, row) => ({ prompt: tokenizer.decode(prompt), answer: answers[row]! }));
    await trainer.logger.logTable('answers', rows, { step });
  }
  const every = Math.ceil(epochs / MOST_TIMES);
  trainer.on(Events.STARTED, ({ state }) => (state.iteration === 0 ? log(0) : undefined));
  trainer.on(Events.EPOCH_COMPLETED, ({ state }) =>
    (epochs - state.epoch) % every === 0 ? log(state.iteration) : undefined,
  );
}
