// A unigram model gives each token a log-probability, and the Viterbi algorithm finds a word's likeliest tokens.
import { expect, field, type Settings } from './settings.ts';
import { byteIds, lacksUnknownToken, type Model, type Token } from './vocabulary.ts';

const UNKNOWN_PENALTY = 10;

/** Rust's JSON parser rounds a number's digits and then scales them. The last bit decides between equally likely tokens. */
function asRustReads(score: number): number {
  const [mantissa, exponent] = score.toExponential().split('e') as [string, string];
  const [whole, fraction = ''] = mantissa.split('.');
  const places = fraction.length - Number(exponent);
  return places > 0 ? Number(whole + fraction) / Number(`1e${places}`) : score;
}

export function unigram(settings: Settings): Model {
  const vocabulary = new Map<string, number>();
  let [longest, lowest] = [0, Infinity];
  const scores = field(settings, 'vocab', 'list').map((entry, id) => {
    const [text, number] = expect(entry, 'list', `The token ${id} of Unigram`);
    const token = expect(text, 'string', `The text of the token ${id}`);
    const score = asRustReads(expect(number, 'number', `The score of the token ${id}`));
    vocabulary.set(token, id);
    [longest, lowest] = [Math.max(longest, token.length), Math.min(lowest, score)];
    return score;
  });
  const unknownId = settings.unk_id == null ? undefined : field(settings, 'unk_id', 'number');
  if (unknownId !== undefined && scores[unknownId] === undefined)
    throw new Error('The unk_id is not in the vocabulary.');

  /** For each place in the word, the last token of the likeliest way to get there. */
  function bestEndingAt(word: string): (Token & { score: number })[] {
    const best = new Array<Token & { score: number }>(word.length + 1);
    const offer = (id: number, start: number, end: number, own: number): void => {
      const score = own + (best[start]?.score ?? 0);
      if (!best[end] || score > best[end].score) best[end] = { id, start, end, score };
    };
    let start = 0;
    for (const character of word) {
      for (let end = start + character.length; end <= Math.min(word.length, start + longest); end++) {
        const id = vocabulary.get(word.slice(start, end));
        if (id !== undefined) offer(id, start, end, scores[id]!);
      }
      if (!vocabulary.has(character)) offer(unknownId ?? -1, start, start + character.length, lowest - UNKNOWN_PENALTY);
      start += character.length;
    }
    return best;
  }

  function tokenize(word: string): Token[] {
    const [best, reversed] = [bestEndingAt(word), [] as Token[]];
    for (let token = best[word.length]; token; token = best[token.start]) {
      if (token.id === unknownId && reversed.at(-1)?.id === unknownId) reversed.at(-1)!.start = token.start;
      else reversed.push({ ...token });
    }
    return reversed.reverse().flatMap(({ start, end }) => {
      const text = word.slice(start, end);
      const bytes = settings.byte_fallback && !vocabulary.has(text) ? byteIds(vocabulary, text) : undefined;
      return (bytes ?? [vocabulary.get(text) ?? unknownId ?? lacksUnknownToken(text)]).map((id) => ({
        id,
        start,
        end,
      }));
    });
  }
  return { vocabulary, unknownId, tokenize };
}
