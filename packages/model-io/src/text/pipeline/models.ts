import { bpe } from './bpe.ts';
import { build, expect, field, type Settings } from './settings.ts';
import { unigram } from './unigram.ts';
import { lacksUnknownToken, readVocabulary, type Model, type Token } from './vocabulary.ts';

function wordLevel(settings: Settings): Model {
  const vocabulary = readVocabulary(settings);
  const unknownId = vocabulary.get(field(settings, 'unk_token', 'string'));
  const tokenize = (word: string): Token[] => [
    { id: vocabulary.get(word) ?? unknownId ?? lacksUnknownToken(word), start: 0, end: word.length },
  ];
  return { vocabulary, unknownId, tokenize };
}

/** Takes the longest token that starts the rest of the word, again and again. If one is lacking, the whole word is unknown. */
function wordPiece(settings: Settings): Model {
  const vocabulary = readVocabulary(settings);
  const unknownId = vocabulary.get(field(settings, 'unk_token', 'string'));
  const prefix = field(settings, 'continuing_subword_prefix', 'string', '##');
  const longestWord = field(settings, 'max_input_chars_per_word', 'number', 100);

  function longestAt(word: string, start: number): Token | undefined {
    for (let end = word.length; end > start; end--) {
      const id = vocabulary.get((start > 0 ? prefix : '') + word.slice(start, end));
      if (id !== undefined) return { id, start, end };
    }
    return undefined;
  }
  function tokenize(word: string): Token[] {
    const tokens: Token[] = [];
    if ([...word].length <= longestWord)
      for (let token = longestAt(word, 0); token; token = longestAt(word, token.end)) tokens.push(token);
    if (tokens.at(-1)?.end === word.length) return tokens;
    return [{ id: unknownId ?? lacksUnknownToken(word), start: 0, end: word.length }];
  }
  return { vocabulary, unknownId, tokenize };
}

const MODELS = { BPE: bpe, Unigram: unigram, WordLevel: wordLevel, WordPiece: wordPiece };

/** Older files, such as BERT's and GPT-2's, do not name their model's type. */
function typeByFields({ merges, vocab, continuing_subword_prefix: prefix }: Settings): string {
  if (merges) return 'BPE';
  if (Array.isArray(vocab)) return 'Unigram';
  return prefix === undefined ? 'WordLevel' : 'WordPiece';
}

export function modelOf(value: unknown): Model & { type: string } {
  const settings = expect(value, 'object', 'The field "model"');
  const type = field(settings, 'type', 'string', typeByFields(settings));
  return { type, ...build('model', MODELS, { ...settings, type }) };
}
