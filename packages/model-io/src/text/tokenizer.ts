import { Tokenizer as Library } from '@huggingface/tokenizers';

/** What `loadTokenizer` takes besides the file. */
export interface TokenizerOptions {
  /** The most tokens in a result, the special ones included. Default: the limit in the files, if they have one. */
  maxLength?: number;
}

/** One text's tokens, under the names that Hugging Face's models give their inputs. */
export type EncodedText = Record<'input_ids' | 'attention_mask' | 'token_type_ids', Int32Array>;

/** Turns texts into a model's inputs. */
export interface Tokenizer {
  /** Longer texts are cut to this many tokens. It is Infinity if nothing sets a limit. */
  readonly maxLength: number;
  /** The id to pad `input_ids` with. It is 0 if the tokenizer names none. */
  readonly padId: number;
  /** The tokens of a text or a pair of texts, with the special ones. Of a pair, the longer text is cut first. */
  encode(text: string, pair?: string): EncodedText;
  /** The text of some tokens, without the special ones. */
  decode(ids: ArrayLike<number>): string;
}

interface TokenizerFile {
  truncation?: { max_length?: number; direction?: string } | null;
  post_processor?: { type?: string } | null;
  padding?: { pad_id?: number } | null;
}

interface ConfigFile {
  model_max_length?: number;
  truncation_side?: string;
  pad_token?: string | { content?: string } | null;
  clean_up_tokenization_spaces?: boolean;
}

/** How many tokens each of two texts keeps. An odd token goes to the longer, or of equal ones to the second. */
function share(first: number, second: number, room: number): [number, number] {
  const shorter = Math.min(first, second, Math.floor(room / 2));
  return first > second ? [room - shorter, shorter] : [shorter, room - shorter];
}

export function createTokenizer(
  name: string,
  file: TokenizerFile,
  config: ConfigFile,
  options: TokenizerOptions,
): Tokenizer {
  let library: Library;
  try {
    library = new Library(file, config);
  } catch (cause) {
    throw new Error(`${name} is no usable tokenizer.json: ${(cause as Error).message}`, { cause });
  }
  // Transformers writes 1e30 for no limit.
  const stated = [config.model_max_length, file.truncation?.max_length].find(Number.isSafeInteger);
  const { maxLength = stated ?? Infinity } = options;
  if (maxLength !== Infinity && !(Number.isSafeInteger(maxLength) && maxLength > 0)) {
    throw new RangeError(`maxLength must be a whole number above 0, not ${maxLength}.`);
  }
  const cutsStart = (config.truncation_side ?? file.truncation?.direction)?.toLowerCase() === 'left';
  const cut = (tokens: string[], count: number): string[] =>
    cutsStart ? tokens.slice(Math.max(0, tokens.length - count)) : tokens.slice(0, count);
  const join = (first: string[], second: string[] | null): { tokens: string[]; token_type_ids?: number[] } =>
    library.post_processor?.(first, second, true) ?? { tokens: [...first, ...(second ?? [])] };

  // The library cannot cut. So it splits each text, and adds the special tokens to what is left, by their ids.
  const ids = new Map<string, number>();
  function split(text: string): string[] {
    if (typeof text !== 'string')
      throw new TypeError(`encode takes a string, not ${text === null ? null : typeof text}.`);
    const found: { tokens: string[]; ids: number[] } = library.encode(text, { add_special_tokens: false });
    found.tokens.forEach((token, place) => ids.set(token, found.ids[place]!));
    return found.tokens;
  }
  function idOf(token: string): number {
    const id = ids.get(token) ?? library.token_to_id(token);
    if (id === undefined) throw new Error(`${name} has no id for the token ${JSON.stringify(token)}.`);
    return id;
  }

  // RoBERTa has one type of token, though the library gives a pair two.
  const hasTypes = file.post_processor?.type !== 'RobertaProcessing';
  const padToken = typeof config.pad_token === 'string' ? config.pad_token : config.pad_token?.content;
  const padIds = [padToken, '[PAD]', '<pad>'].map((token) => (token ? library.token_to_id(token) : undefined));
  return {
    maxLength,
    padId: file.padding?.pad_id ?? padIds.find((id) => id !== undefined) ?? 0,
    encode(text, pair) {
      ids.clear();
      const [first, second] = [split(text), pair === undefined ? null : split(pair)];
      const room = maxLength - join([], second && []).tokens.length;
      if (room < 1) throw new RangeError(`A maxLength of ${maxLength} leaves no room beside the special tokens.`);
      const [firstKept, secondKept] = share(first.length, second?.length ?? 0, room);
      const kept = cut(first, firstKept);
      const { tokens, token_type_ids: types } = join(kept, second && cut(second, secondKept));
      return {
        input_ids: Int32Array.from(tokens, idOf),
        attention_mask: new Int32Array(tokens.length).fill(1),
        token_type_ids: Int32Array.from(tokens, (_, place) =>
          hasTypes ? (types?.[place] ?? Number(second && place >= kept.length)) : 0,
        ),
      };
    },
    decode: (tokens) =>
      tokens.length === 0
        ? ''
        : library.decode(Array.from(tokens), {
            skip_special_tokens: true,
            clean_up_tokenization_spaces: config.clean_up_tokenization_spaces ?? false,
          }),
  };
}
