import { utf8 } from './byte-level.ts';
import { expectId, field, type Settings } from './settings.ts';

/** A token's id, and the range of UTF-16 units that it stands for. */
export interface Token {
  id: number;
  start: number;
  end: number;
}

export type Vocabulary = ReadonlyMap<string, number>;

/** The stage that cuts one word into tokens. */
export interface Model {
  vocabulary: Vocabulary;
  unknownId: number | undefined;
  tokenize(word: string): readonly Token[];
}

export function readVocabulary(settings: Settings): Vocabulary {
  const [entries, vocabulary] = [field(settings, 'vocab', 'object'), new Map<string, number>()];
  for (const token in entries) vocabulary.set(token, expectId(entries[token], token));
  return vocabulary;
}

export function lacksUnknownToken(text: string): never {
  throw new Error(`The vocabulary has neither ${JSON.stringify(text)} nor a token for what is unknown.`);
}

/** The ids of the tokens `<0x00>` to `<0xFF>` that spell a text, if the vocabulary has them all. */
export function byteIds(vocabulary: Vocabulary, text: string): number[] | undefined {
  const ids = utf8(text).map((byte) => vocabulary.get(`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`));
  return ids.includes(undefined) ? undefined : (ids as number[]);
}
