// Byte-pair encoding starts from a word's characters, and keeps merging the neighbours whose merge has the lowest rank.
import Queue from 'tinyqueue';
import { field, MAX_ID, type Settings } from './settings.ts';
import { byteIds, lacksUnknownToken, readVocabulary, type Model, type Token, type Vocabulary } from './vocabulary.ts';

const [CACHED_WORDS, CACHED_LENGTH] = [20_000, 64];

interface Merge {
  rank: number;
  id: number;
}

type Merges = ReadonlyMap<number, Merge>;

function readMerges(list: unknown[], vocabulary: Vocabulary, prefix: string): Merges {
  const merges = new Map<number, Merge>();
  list.forEach((entry, rank) => {
    if (typeof entry === 'string' && entry.startsWith('#version')) return;
    const pair = typeof entry === 'string' ? entry.split(' ') : entry;
    const tokens =
      Array.isArray(pair) && pair.length === 2 ? [...pair, pair[0] + `${pair[1]}`.slice(prefix.length)] : [];
    const [left, right, id] = tokens.map((token) => vocabulary.get(token));
    if (left === undefined || right === undefined || id === undefined)
      throw new Error(`The merge ${JSON.stringify(entry)} is not two tokens of the vocabulary that make a third.`);
    merges.set(left * MAX_ID + right, { rank, id });
  });
  return merges;
}

function mergeAll(tokens: (Token | undefined)[], merges: Merges): Token[] {
  const [before, after] = [tokens.map((_, place) => place - 1), tokens.map((_, place) => place + 1)];
  const queue = new Queue<Merge & { place: number }>([], (a, b) => a.rank - b.rank || a.place - b.place);
  const mergeAt = (place: number): Merge | undefined => {
    const left = tokens[place];
    const right = left && tokens[after[place]!];
    return right && merges.get(left.id * MAX_ID + right.id);
  };
  const offer = (place: number): void => {
    const merge = mergeAt(place);
    if (merge) queue.push({ rank: merge.rank, id: merge.id, place });
  };
  tokens.forEach((_, place) => offer(place));
  while (queue.length > 0) {
    const { id, place } = queue.pop()!;
    // Another merge may have taken one of the two tokens since this one was offered.
    if (mergeAt(place)?.id !== id) continue;
    const right = after[place]!;
    tokens[place] = { id, start: tokens[place]!.start, end: tokens[right]!.end };
    tokens[right] = undefined;
    after[place] = after[right]!;
    before[after[right]!] = place;
    offer(before[place]!);
    offer(place);
  }
  return tokens.filter((token) => token !== undefined);
}

export function bpe(settings: Settings): Model {
  if (settings.dropout) throw new Error('BPE with dropout gives random tokens. Set its "dropout" to null.');
  const vocabulary = readVocabulary(settings);
  const prefix = field(settings, 'continuing_subword_prefix', 'string', '');
  const suffix = field(settings, 'end_of_word_suffix', 'string', '');
  const merges = readMerges(field(settings, 'merges', 'list'), vocabulary, prefix);
  const unknownId = vocabulary.get(settings.unk_token as string);

  function characterTokens(word: string): Token[] {
    const tokens: Token[] = [];
    // The Rust library holds an unknown token back until a known character follows, also past byte tokens.
    let unknown: Token | undefined;
    let end = 0;
    for (const character of word) {
      const start = end;
      end += character.length;
      const text = (start > 0 ? prefix : '') + character + (end === word.length ? suffix : '');
      const id = vocabulary.get(text);
      const bytes = id === undefined && settings.byte_fallback ? byteIds(vocabulary, text) : undefined;
      if (bytes) tokens.push(...bytes.map((id) => ({ id, start, end })));
      else if (id !== undefined) {
        if (unknown) tokens.push(unknown);
        tokens.push({ id, start, end });
        unknown = undefined;
      } else if (unknown && settings.fuse_unk) unknown.end = end;
      else if (settings.unk_token != null) {
        if (unknown) tokens.push(unknown);
        unknown = { id: unknownId ?? lacksUnknownToken(character), start, end };
      }
    }
    return unknown ? [...tokens, unknown] : tokens;
  }

  const cache = new Map<string, Token[]>();
  function tokenize(word: string): Token[] {
    const id = settings.ignore_merges ? vocabulary.get(word) : undefined;
    if (id !== undefined) return [{ id, start: 0, end: word.length }];
    const tokens = cache.get(word) ?? mergeAll(characterTokens(word), merges);
    if (cache.size < CACHED_WORDS && word.length <= CACHED_LENGTH) cache.set(word, tokens);
    return tokens;
  }
  return { vocabulary, unknownId, tokenize };
}
