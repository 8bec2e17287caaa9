// The stages of a tokenizer.json, which give the ids of Hugging Face's Rust library. Each kind of stage is a table by type.
import { readAddedTokens, splitterAt } from './added-tokens.ts';
import { align, type Aligned } from './aligned.ts';
import { decoderOf } from './decoders.ts';
import { modelOf } from './models.ts';
import { normalizerOf } from './normalizers.ts';
import { postProcessorOf, type PostProcessor } from './post-processors.ts';
import { preTokenizerOf } from './pre-tokenizers.ts';
import { field, type Settings } from './settings.ts';
import type { Token } from './vocabulary.ts';

const LONE_SURROGATE = /\p{Surrogate}/gu;

/** An added token also has the text that it matched, which may include spaces beside it. */
export type FoundToken = Token & { matched?: string };

export interface Pipeline {
  modelType: string;
  vocabSize: number;
  unknownId: number | undefined;
  postProcessor: PostProcessor;
  tokenToId(token: string): number | undefined;
  idToToken(id: number): string | undefined;
  isSpecial(id: number): boolean;
  /** The tokens of one text, before the post-processor adds its own. */
  tokenize(text: string): FoundToken[];
  decode(ids: number[]): string;
}

export function createPipeline(file: Settings): Pipeline {
  const model = modelOf(file.model);
  const [normalize, preTokenize] = [normalizerOf(file.normalizer), preTokenizerOf(file.pre_tokenizer)];
  const decode = decoderOf(file.decoder);

  const added = readAddedTokens(field(file, 'added_tokens', 'list', []), model.vocabulary);
  const normalizedTokens = added
    .filter(({ normalized }) => normalized)
    .map((token) => ({ ...token, content: normalize(align(token.content)).text }));
  const splitRaw = splitterAt(added.filter(({ normalized }) => !normalized));
  const splitNormalized = splitterAt(normalizedTokens);

  const addedIds = new Map(added.map(({ content, id }) => [content, id]));
  const specialIds = new Set(added.filter(({ special }) => special).map(({ id }) => id));
  const tokens: string[] = [];
  for (const [token, id] of [...model.vocabulary, ...addedIds]) tokens[id] = token;
  const decodedAs = new Map(normalizedTokens.map(({ id, content }) => [id, content]));

  function tokenize(text: string): FoundToken[] {
    const found: FoundToken[] = [];
    const add = ({ starts, ends }: Aligned, { id, start, end }: Token, matched?: string): number =>
      found.push({ id, start: starts[start]!, end: ends[end - 1]!, matched });
    const pieces = splitRaw(align(text.replace(LONE_SURROGATE, '\ufffd'))).flatMap((raw) =>
      raw.id === undefined ? splitNormalized(normalize(raw)) : raw,
    );
    for (const piece of pieces) {
      if (piece.id !== undefined) add(piece, { id: piece.id, start: 0, end: piece.text.length }, piece.text);
      else for (const word of preTokenize(piece)) for (const token of model.tokenize(word.text)) add(word, token);
    }
    return found;
  }

  return {
    modelType: model.type,
    vocabSize: tokens.length,
    unknownId: model.unknownId,
    postProcessor: postProcessorOf(file.post_processor),
    tokenToId: (token) => addedIds.get(token) ?? model.vocabulary.get(token),
    idToToken: (id) => tokens[id],
    isSpecial: (id) => specialIds.has(id),
    tokenize,
    decode: (ids) => decode(ids.flatMap((id) => decodedAs.get(id) ?? tokens[id] ?? [])).join(''),
  };
}
