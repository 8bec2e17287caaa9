import { readRecords } from '@x/datamodule/table';
import type { ChatMessage, ChatSample, Tokenizer } from '@x/model-io/text';
import { checkOptionsObject } from '@x/options';
import { checkInteger } from '@x/options/values';

const IGNORED = -100;
/** Some templates write the date. A file must give the same samples on any day, or a run could not resume on the next. */
const DATE = new Date(2025, 0, 1);

/** A file's chats, as samples to train on. */
export interface Chats {
  samples: ChatSample[];
  /** For each sample, the ids that come before its first answer. */
  prompts: Int32Array[];
  /** How many samples have lost the end of an answer to `maxLength`. */
  cut: number;
  /** How many chats have lost all their answers to it, and are no samples. */
  leftOut: number;
  /** Sentences that say so, and name the first such lines. */
  notes: string[];
}

/**
 * Reads JSON Lines, or a JSON list or Parquet, in which each record has `messages`, or `prompt` and `completion`, or
 * `text`. Only the assistant's turns and the completions are learned, and all of a text. A bad record is named by its line.
 * `maxLength` is 1,024 by default, or the tokenizer's if that is less.
 */
export async function readChats(
  file: string,
  tokenizer: Tokenizer,
  options: { maxLength?: number } = {},
): Promise<Chats> {
  checkOptionsObject('readChats', options, ['maxLength']);
  if (typeof tokenizer?.encodeChat !== 'function')
    throw new TypeError('readChats takes a file, and a tokenizer from loadTokenizer.');
  const { maxLength = Math.min(1024, tokenizer.maxLength) } = options;
  if (maxLength !== Infinity) checkInteger('maxLength', maxLength, 2);
  const records = await readRecords(file, { map: (record) => encode(record as Record<string, unknown>, tokenizer) });

  const samples: ChatSample[] = [];
  const [cut, leftOut]: [number[], number[]] = [[], []];
  for (let index = 0; index < records.length; index++) {
    const { x, y } = await records.get(index);
    const length = Math.min(maxLength, y.length);
    const [first, last] = [y.findIndex(isLabel), y.findLastIndex(isLabel)];
    if (first >= length) leftOut.push(index);
    else {
      if (last >= length) cut.push(index);
      samples.push({
        x: { input_ids: x.input_ids.slice(0, length), attention_mask: x.attention_mask.slice(0, length) },
        y: y.slice(0, length),
      });
    }
  }
  const note = (places: number[], what: string): string[] =>
    places.length > 0
      ? [
          `${what} by the limit of ${maxLength} tokens: ${places.length} of ${records.length}. The first is ${records.placeOf(places[0]!)}.`,
        ]
      : [];
  const notes = [
    ...note(cut, 'Chats whose answers are cut short'),
    ...note(leftOut, 'Chats left out, since their answers are cut off whole'),
  ];
  if (samples.length === 0) throw new Error([`${file} has no chat to learn from.`, ...notes].join(' '));
  const prompts = samples.map(({ x, y }) => x.input_ids.subarray(0, y.findIndex(isLabel) + 1));
  return { samples, prompts, cut: cut.length, leftOut: leftOut.length, notes };
}

const isLabel = (id: number): boolean => id !== IGNORED;

function encode(record: Record<string, unknown>, tokenizer: Tokenizer): ChatSample {
  const { messages, prompt, completion, text, tools, chat_template_kwargs } = record ?? {};
  const options = {
    maxLength: Infinity,
    date: DATE,
    tools: (tools ?? undefined) as object[],
    variables: (chat_template_kwargs ?? undefined) as never,
  };
  if (messages != null) return tokenizer.encodeChat(messages as ChatMessage[], options);
  if (prompt == null && completion == null && typeof text === 'string') return plainSample('', text, tokenizer);
  if (prompt == null || completion == null) {
    const found = Object.keys(record ?? {}).join(', ') || 'none';
    throw new TypeError(`A chat needs "messages", or "prompt" and "completion", or "text". Its fields are: ${found}.`);
  }
  if (typeof completion === 'string' && completion.trim() === '') throw new TypeError('The completion is empty.');
  if (!tokenizer.hasChatTemplate && typeof prompt === 'string' && typeof completion === 'string')
    return plainSample(prompt, completion, tokenizer);

  const turns = (role: string, given: unknown): ChatMessage[] =>
    (Array.isArray(given) ? given : [{ role, content: given }]) as ChatMessage[];
  const sample = tokenizer.encodeChat([...turns('user', prompt), ...turns('assistant', completion)], options);
  // Earlier answers are a part of the prompt, and are not learned.
  const earlier = turns('user', prompt).filter(({ role }) => role === 'assistant').length;
  for (let place = 0, ended = 0; ended < earlier && place < sample.y.length; place++) {
    if (isLabel(sample.y[place]!) && !isLabel(sample.y[place + 1] ?? IGNORED)) ended++;
    sample.y[place] = IGNORED;
  }
  if (!sample.y.some(isLabel)) throw new TypeError('The completion has no message of the assistant.');
  return sample;
}

/** A prompt and its continuation with no template. The token that ends a text is learned too. */
function plainSample(prompt: string, completion: string, tokenizer: Tokenizer): ChatSample {
  const { eos } = tokenizer.specialIds;
  const options = { maxLength: Infinity };
  const text = [...tokenizer.encode(prompt + completion, options).input_ids];
  const ids = eos === undefined || text.at(-1) === eos ? text : [...text, eos];
  const ends = tokenizer.offsets(prompt + completion, options).map(([, end]) => end);
  const start = prompt === '' ? 1 : ends.findIndex((end) => end > prompt.length);
  if (completion.trim() === '' || ids.length < 2) throw new TypeError('The text is empty, or a single token.');
  const y = Int32Array.from(ids, (_, place) => (place + 1 >= start ? (ids[place + 1] ?? IGNORED) : IGNORED));
  return { x: { input_ids: Int32Array.from(ids), attention_mask: new Int32Array(ids.length).fill(1) }, y };
}
