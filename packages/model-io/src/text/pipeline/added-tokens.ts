// Added tokens, such as `[SEP]` and `<|im_end|>`, are found whole in a text before the model sees the rest.
import { slice, type Aligned } from './aligned.ts';
import { skipSpace, skipSpaceBack, WORD } from './patterns.ts';
import { expect, field } from './settings.ts';
import type { Vocabulary } from './vocabulary.ts';

export interface AddedToken {
  id: number;
  content: string;
  special: boolean;
  /** Whether it is looked for after the text is normalized, and not before. */
  normalized: boolean;
  singleWord: boolean;
  takesSpaceBefore: boolean;
  takesSpaceAfter: boolean;
}

/** A part of a text. It has an id if it is an added token. */
export type Piece = Aligned & { id?: number };

const WORD_CHARACTER = new RegExp(`[${WORD}]`, 'u');

/** As in the Rust library, the ids in the list count for nothing: tokens that the model lacks are numbered in order. */
export function readAddedTokens(list: unknown[], vocabulary: Vocabulary): AddedToken[] {
  const tokens = new Map<string, AddedToken>();
  let nextId = vocabulary.size;
  for (const entry of list) {
    const settings = expect(entry, 'object', 'An added token');
    const content = expect(settings.content, 'string', 'The content of an added token');
    if (!content) continue;
    const special = field(settings, 'special', 'boolean', false);
    const id = tokens.get(content)?.id ?? vocabulary.get(content) ?? nextId;
    nextId = Math.max(nextId, id + 1);
    tokens.set(content, {
      id,
      content,
      special,
      normalized: field(settings, 'normalized', 'boolean', !special),
      singleWord: field(settings, 'single_word', 'boolean', false),
      takesSpaceBefore: field(settings, 'lstrip', 'boolean', false),
      takesSpaceAfter: field(settings, 'rstrip', 'boolean', false),
    });
  }
  return [...tokens.values()];
}

/** Gives a function that splits a text at the tokens. Of two that start at one place, it takes the longer. */
export function splitterAt(tokens: AddedToken[]): (source: Aligned) => Piece[] {
  const byContent = new Map(tokens.toReversed().map((token) => [token.content, token]));
  const lengthsByInitial = new Map<string | undefined, Set<number>>();
  for (const content of [...byContent.keys()].sort((a, b) => b.length - a.length))
    lengthsByInitial.set(content[0], (lengthsByInitial.get(content[0]) ?? new Set<number>()).add(content.length));

  function tokenAt(text: string, start: number): AddedToken | undefined {
    for (const length of lengthsByInitial.get(text[start]) ?? []) {
      const token = byContent.get(text.slice(start, start + length));
      if (token) return token;
    }
    return undefined;
  }

  return (source) => {
    const { text } = source;
    const pieces: Piece[] = [];
    let done = 0;
    for (let place = 0; place < text.length;) {
      const token = tokenAt(text, place);
      let start = place;
      place += token?.content.length ?? 1;
      if (!token) continue;
      const neighbours = [[...text.slice(Math.max(0, start - 2), start)].at(-1), [...text.slice(place, place + 2)][0]];
      if (token.singleWord && WORD_CHARACTER.test(neighbours.join(''))) continue;
      if (token.takesSpaceBefore) start = Math.max(done, skipSpaceBack(text, start, done));
      if (start > done) pieces.push(slice(source, done, start));
      done = token.takesSpaceAfter ? skipSpace(text, place) : place;
      if (done > start) pieces.push({ ...slice(source, start, done), id: token.id });
    }
    if (done < text.length) pieces.push(done > 0 ? slice(source, done, text.length) : source);
    return pieces;
  };
}
