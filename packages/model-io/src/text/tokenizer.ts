import { checkOptionsObject } from '@x/options';
import { chatMethods, type ChatMethods } from './chat/chat.ts';
import type { TokenizerConfig } from './config.ts';
import { closeUp } from './pipeline/decoders.ts';
import type { FoundToken, Pipeline } from './pipeline/pipeline.ts';
import { slotsOf } from './pipeline/post-processors.ts';
import { checkMaxLength, truncate } from './truncate.ts';

type InputName = 'input_ids' | 'attention_mask' | 'token_type_ids';

/** One text's tokens, under the names that Hugging Face's models give their inputs. */
export type EncodedText = Record<InputName, Int32Array>;

/** Several texts' tokens, padded at the end to the longest. */
export type EncodedBatch = Record<InputName, { data: Int32Array; shape: [texts: number, length: number] }>;

/** How one text is encoded. */
export interface EncodeOptions {
  /** A second text, for a model that compares two. */
  pair?: string;
  /** Whether tokens such as `[CLS]` are put around the text. Default: true. */
  specialTokens?: boolean;
  /** Default: the tokenizer's. */
  maxLength?: number;
}

/** Turns texts and chats into a model's inputs, and its outputs into text. */
export interface Tokenizer extends ChatMethods {
  /** Longer texts are cut to this many tokens. It is Infinity if nothing sets a limit. */
  readonly maxLength: number;
  /** The id to pad `input_ids` with. It is 0 if the tokenizer names none. */
  readonly padId: number;
  /** One more than the greatest id. */
  readonly vocabSize: number;
  /** The ids of the special tokens that the files name, or that have their usual texts. */
  readonly specialIds: Readonly<Partial<Record<'bos' | 'eos' | 'pad' | 'unk' | 'cls' | 'sep' | 'mask', number>>>;
  tokenToId(token: string): number | undefined;
  idToToken(id: number): string | undefined;
  /** The tokens of a text or a pair of texts. Of a pair, the longer text is cut first. */
  encode(text: string, pairOrOptions?: string | EncodeOptions): EncodedText;
  /** Encodes texts or pairs of texts as one batch. */
  encodeBatch(
    texts: readonly (string | readonly [string, string])[],
    options?: Omit<EncodeOptions, 'pair'>,
  ): EncodedBatch;
  /** For each token of `encode`, the range to `slice` from its text. A token that was put around the text has `[0, 0]`. */
  offsets(text: string, pairOrOptions?: string | EncodeOptions): [start: number, end: number][];
  /** The text of some tokens. The special ones are left out, unless `specialTokens` is true. */
  decode(ids: ArrayLike<number>, options?: { specialTokens?: boolean }): string;
}

/** `place` counts the tokens of the text `source`. Both are missing for a token that was put around the text. */
type PlacedToken = FoundToken & { type: number; place?: number; source?: string };

function specialIdsOf(pipeline: Pipeline, { specialTokens, padId }: TokenizerConfig): Tokenizer['specialIds'] {
  const first = (...tokens: (string | undefined)[]): number | undefined =>
    tokens.map((token) => (token ? pipeline.tokenToId(token) : undefined)).find((id) => id !== undefined);
  const ids = {
    bos: first(specialTokens.bos_token),
    // The files of GPT-2 and RoBERTa name no special token, since transformers' classes know them.
    eos: first(specialTokens.eos_token, '<|endoftext|>', '</s>'),
    pad: first(specialTokens.pad_token) ?? padId ?? first('[PAD]', '<pad>'),
    unk: first(specialTokens.unk_token) ?? pipeline.unknownId,
    cls: first(specialTokens.cls_token, '[CLS]'),
    sep: first(specialTokens.sep_token, '[SEP]'),
    mask: first(specialTokens.mask_token, '[MASK]', '<mask>'),
  };
  return Object.fromEntries(Object.entries(ids).filter(([, id]) => id !== undefined));
}

function offsetOf(pipeline: Pipeline, { id, start, end, matched, place, source }: PlacedToken): [number, number] {
  const { trim } = pipeline.postProcessor;
  if (!trim || place === undefined) return [start, end];
  // Ġ is the space of the byte-level alphabet.
  const isText = Array.from(matched ?? pipeline.idToToken(id)!, (character) => !/[Ġ\p{White_Space}]/u.test(character));
  const leading = isText.includes(true) ? isText.indexOf(true) : isText.length;
  const trailing = isText.length - 1 - isText.lastIndexOf(true);
  const keepsSpace = trim.keepsFirstSpace && leading === 1 && (place === 0 || start === 0);
  const characters = [...source!.slice(start, end)];
  const unitsOf = (count: number): number => characters.slice(0, Math.max(0, count)).join('').length;
  const from = keepsSpace ? start : start + unitsOf(leading);
  return [from, Math.max(start + unitsOf(characters.length - trailing), from)];
}

export function createTokenizer(name: string, pipeline: Pipeline, config: TokenizerConfig): Tokenizer {
  const specialIds = specialIdsOf(pipeline, config);
  const padId = specialIds.pad ?? 0;

  function tokenize(text: unknown): FoundToken[] {
    if (typeof text === 'string') return pipeline.tokenize(text);
    const advice = Array.isArray(text) ? ' For several texts, use encodeBatch.' : '';
    throw new TypeError(`encode takes a string, not ${text === null ? null : typeof text}.${advice}`);
  }

  function place(text: string, pairOrOptions: string | EncodeOptions = {}): PlacedToken[] {
    const options = typeof pairOrOptions === 'string' ? { pair: pairOrOptions } : pairOrOptions;
    checkOptionsObject('encode', options, ['pair', 'specialTokens', 'maxLength']);
    const { pair, specialTokens = true, maxLength = config.maxLength } = options;
    const slots = slotsOf(pipeline.postProcessor, pair !== undefined).filter((slot) => specialTokens || 'text' in slot);
    const room = checkMaxLength(maxLength) - slots.filter((slot) => 'id' in slot).length;
    if (room < 1) throw new RangeError(`A maxLength of ${maxLength} leaves no room beside the special tokens.`);
    const texts = truncate((pair === undefined ? [text] : [text, pair]).map(tokenize), room, config.truncation);
    return slots.flatMap(({ type, ...slot }): PlacedToken[] =>
      'id' in slot
        ? [{ id: slot.id, start: 0, end: 0, type }]
        : texts[slot.text]!.map(({ id, start, end, matched }, place) => ({
            id,
            start,
            end,
            matched,
            type,
            place,
            source: slot.text ? pair : text,
          })),
    );
  }

  function encode(text: string, pairOrOptions?: string | EncodeOptions): EncodedText {
    const tokens = place(text, pairOrOptions);
    return {
      input_ids: new Int32Array(tokens.map(({ id }) => id)),
      attention_mask: new Int32Array(tokens.length).fill(1),
      token_type_ids: new Int32Array(tokens.map(({ type }) => type)),
    };
  }

  return {
    maxLength: config.maxLength,
    padId,
    vocabSize: pipeline.vocabSize,
    specialIds,
    tokenToId: pipeline.tokenToId,
    idToToken: pipeline.idToToken,
    encode,
    encodeBatch(texts, options = {}) {
      checkOptionsObject('encodeBatch', options, ['specialTokens', 'maxLength']);
      if (!Array.isArray(texts)) throw new TypeError('encodeBatch takes a list of texts, or of pairs of texts.');
      const rows = texts.map((row) =>
        Array.isArray(row) && row.length === 2 ? encode(row[0], { ...options, pair: row[1] }) : encode(row, options),
      );
      const length = rows.reduce((longest, row) => Math.max(longest, row.input_ids.length), 0);
      const stack = (input: InputName, padding: number): EncodedBatch[InputName] => {
        const data = new Int32Array(rows.length * length).fill(padding);
        rows.forEach((row, index) => data.set(row[input], index * length));
        return { data, shape: [rows.length, length] };
      };
      return {
        input_ids: stack('input_ids', padId),
        attention_mask: stack('attention_mask', 0),
        token_type_ids: stack('token_type_ids', 0),
      };
    },
    offsets: (text, pairOrOptions) => place(text, pairOrOptions).map((token) => offsetOf(pipeline, token)),
    decode(ids, options = {}) {
      checkOptionsObject('decode', options, ['specialTokens']);
      const kept = Array.from(ids, Number).filter((id) => options.specialTokens || !pipeline.isSpecial(id));
      // BPE keeps the text's own spaces, so transformers closes up none there.
      return config.closesUpSpaces && pipeline.modelType !== 'BPE'
        ? closeUp(pipeline.decode(kept))
        : pipeline.decode(kept);
    },
    ...chatMethods(name, pipeline, config),
  };
}
