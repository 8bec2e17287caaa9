import { generate, type GenerateOptions, type Pretrained, type PretrainedModel } from '@x/train';
import type { Tokenizer } from '@x/train/text';

export const baseOf = (model: Pretrained): PretrainedModel =>
  'base' in model ? (model.base as PretrainedModel) : model;

/** A base model's files may not list the token with which its template ends a turn, which training has taught it. */
function stopTokensOf(model: Pretrained, tokenizer: Tokenizer): number[] {
  const chat = ['user', 'assistant'].map((role) => ({ role, content: 'a' }));
  const last = tokenizer.hasChatTemplate
    ? tokenizer.encodeChat(chat).y.findLast((id) => id >= 0 && tokenizer.decode([id]) === '')
    : undefined;
  return [...baseOf(model).stopTokens, tokenizer.specialIds.eos, last].filter((id) => id !== undefined);
}

/** The model's answer to each prompt, as text. */
export async function answer(
  model: Pretrained,
  tokenizer: Tokenizer,
  prompts: Int32Array[],
  options: GenerateOptions,
): Promise<string[]> {
  const answers = await generate(model, prompts, { ...options, stopTokens: stopTokensOf(model, tokenizer) });
  return answers.map((ids) => tokenizer.decode(ids));
}
