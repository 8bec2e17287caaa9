// A `tokenizer.json` as llama.cpp describes a tokenizer. It has a fixed list of ways to split a text into words.
import { loadTokenizer } from '@x/model-io/text';
import type { Json } from '../model/config.ts';
import { jsonIn } from '../model/json.ts';
import type { Metadata, Value } from './format.ts';

interface Step extends Json {
  type: string;
  pattern?: { Regex?: string; String?: string };
}

interface TokenizerFile {
  model: {
    type?: string;
    vocab: Record<string, number>;
    merges?: (string | string[])[];
    byte_fallback?: boolean;
    unk_token?: string;
  };
  added_tokens?: { id: number; content: string; special?: boolean }[];
  normalizer?: Step | null;
  pre_tokenizer?: Step | null;
}

const TokenType = { normal: 1, unknown: 2, control: 3, added: 4, unused: 5, byte: 6 };

const wordsWith = (digits: string): string =>
  String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** llama.cpp's name for each list of steps, as `describe` gives them. */
const SPLITTERS = new Map([
  ['bytes of words', 'gpt-2'],
  ['digits, bytes of words', 'smollm'],
  [`${wordsWith(String.raw`\p{N}{1,3}`)}, bytes`, 'llama-bpe'],
  [`${wordsWith(String.raw`\p{N}`)}, bytes`, 'qwen2'],
]);

const stepsOf = (step: Step | null | undefined): Step[] =>
  !step
    ? []
    : step.type === 'Sequence'
      ? ((step.normalizers ?? step.pretokenizers) as Step[]).flatMap(stepsOf)
      : [step];

function describe(step: Step): string {
  if (step.type === 'ByteLevel' && !step.add_prefix_space) return step.use_regex === false ? 'bytes' : 'bytes of words';
  if (step.type === 'Digits' && step.individual_digits) return 'digits';
  return step.type === 'Split' && step.behavior === 'Isolated' && step.pattern?.Regex
    ? step.pattern.Regex
    : JSON.stringify(step);
}

const unsupported = (what: string): Error =>
  new Error(
    `llama.cpp has no tokenizer like this model's (${what}). It has those of GPT-2, SmolLM, Qwen and Llama 2 and 3.`,
  );

/** How a text is split, and the pieces are merged. */
function modelOf({ model, normalizer, pre_tokenizer }: TokenizerFile, tokens: string[]): Metadata {
  const merges = model.merges?.map((merge) => (typeof merge === 'string' ? merge.split(' ') : merge));
  if (!merges) throw unsupported(`${model.type}, not BPE`);
  const steps = [...stepsOf(normalizer), ...stepsOf(pre_tokenizer)].filter(({ type }) => type !== 'NFC');
  const splitter = SPLITTERS.get(steps.map(describe).join(', '));
  if (splitter) {
    return {
      'tokenizer.ggml.model': ['string', 'gpt2'],
      'tokenizer.ggml.pre': ['string', splitter],
      'tokenizer.ggml.merges': ['string', merges.map((pair) => pair.join(' '))],
    };
  }
  const marksSpaces = ({ type, content, prepend, replacement }: Step): boolean =>
    ['Replace', 'Prepend', 'Metaspace'].includes(type) && (content ?? prepend ?? replacement) === '▁';
  if (!model.byte_fallback || steps.length === 0 || !steps.every(marksSpaces))
    throw unsupported(steps.map(describe).join(', '));
  // SentencePiece makes the merge whose result has the highest score, where tokenizer.json makes the earliest.
  const ranks = new Map(merges.map((pair, rank) => [pair.join(''), rank] as const).reverse());
  const addsSpace = steps.some(
    ({ type, prepend_scheme }) => type === 'Prepend' || (type === 'Metaspace' && prepend_scheme !== 'never'),
  );
  return {
    'tokenizer.ggml.model': ['string', 'llama'],
    'tokenizer.ggml.pre': ['string', 'default'],
    'tokenizer.ggml.scores': ['float32', tokens.map((token) => -(ranks.get(token) ?? merges.length))],
    'tokenizer.ggml.add_space_prefix': ['bool', addsSpace],
  };
}

/** The tokens of all `size` rows of the embedding, and their types. */
function tokensOf({ model, added_tokens = [] }: TokenizerFile, size: number): { tokens: string[]; types: number[] } {
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TokenType.unused);
  for (const [token, id] of Object.entries(model.vocab))
    [tokens[id], types[id]] = [
      token,
      model.byte_fallback && /^<0x[0-9A-F]{2}>$/.test(token) ? TokenType.byte : TokenType.normal,
    ];
  for (const { id, content, special } of added_tokens) {
    if (types[id] === TokenType.byte) continue;
    [tokens[id], types[id]] = [
      content,
      content === model.unk_token ? TokenType.unknown : special ? TokenType.control : TokenType.added,
    ];
  }
  if (tokens.length > size) throw new Error(`The tokenizer has ${tokens.length} tokens, but the model only ${size}.`);
  return { tokens, types };
}

function chatTemplateOf(files: Map<string, Uint8Array>, { chat_template: given }: Json): string | undefined {
  if (files.has('chat_template.jinja')) return new TextDecoder().decode(files.get('chat_template.jinja'));
  return Array.isArray(given) ? given.find(({ name }) => name === 'default')?.template : (given as string | undefined);
}

export async function vocabularyOf(
  files: Map<string, Uint8Array>,
  size: number,
  stopTokens: number[],
): Promise<Metadata> {
  const file = jsonIn<TokenizerFile>(files, 'tokenizer.json');
  if (!file) throw new Error("A GGUF file holds the tokenizer, but the model's folder has no tokenizer.json.");
  const config = { ...jsonIn(files, 'special_tokens_map.json'), ...jsonIn(files, 'tokenizer_config.json') };
  const { tokens, types } = tokensOf(file, size);
  const model = modelOf(file, tokens);

  const tokenizer = await loadTokenizer(files.get('tokenizer.json')!);
  const idOf = (name: string): number | undefined => {
    const token = config[`${name}_token`] as string | { content: string } | null | undefined;
    return token ? tokenizer.tokenToId(typeof token === 'string' ? token : token.content) : undefined;
  };
  const [framed, plain] = [true, false].map((specialTokens) => tokenizer.encode('a', { specialTokens }).input_ids);
  const [addsStart, addsEnd] = [0, -1].map((place) => framed!.at(place) !== plain!.at(place));
  const [eos, eot, eom] = new Set([idOf('eos'), ...stopTokens].filter((id) => id !== undefined && id < size));
  const id = (value: number | undefined): Value | undefined => (value === undefined ? undefined : ['uint32', value]);
  const template = chatTemplateOf(files, config);
  return {
    ...model,
    'tokenizer.ggml.tokens': ['string', tokens],
    'tokenizer.ggml.token_type': ['int32', types],
    // Without one, llama.cpp would take an ordinary token for it.
    'tokenizer.ggml.bos_token_id': id(addsStart ? framed![0] : (idOf('bos') ?? eos)),
    'tokenizer.ggml.eos_token_id': id(eos),
    'tokenizer.ggml.eot_token_id': id(eot),
    'tokenizer.ggml.eom_token_id': id(eom),
    'tokenizer.ggml.unknown_token_id': id(idOf('unk')),
    'tokenizer.ggml.padding_token_id': id(idOf('pad')),
    'tokenizer.ggml.add_bos_token': ['bool', addsStart!],
    'tokenizer.ggml.add_eos_token': ['bool', addsEnd!],
    'tokenizer.chat_template': template ? ['string', template] : undefined,
  };
}
