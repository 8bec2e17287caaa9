// A pre-tokenizer splits a text into words. No token reaches across two of them.
import { mapCharacters, prepend, slice, type Aligned } from './aligned.ts';
import { toByteLevel } from './byte-level.ts';
import { literal, partition, patternOf, rustClass, WORD, type Part } from './patterns.ts';
import { build, field, type Settings } from './settings.ts';

export type PreTokenizer = (text: Aligned) => Aligned[];

const GPT2_WORDS =
  /'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\p{White_Space}\p{L}\p{N}]+|\p{White_Space}+(?!\P{White_Space})|\p{White_Space}+/gu;
const PUNCTUATION = rustClass('punctuation', 'g');

/** For each way of treating delimiters, whether two neighbouring parts stay together. */
const JOINS: Record<string, (left: Part, right: Part) => boolean> = {
  Removed: () => false,
  Isolated: () => false,
  Contiguous: (left, right) => left.isMatch === right.isMatch,
  MergedWithPrevious: (left, right) => !left.isMatch && right.isMatch,
  MergedWithNext: (left, right) => left.isMatch && !right.isMatch,
};

function splitter(pattern: RegExp, behavior: string, invert = false): PreTokenizer {
  if (!Object.hasOwn(JOINS, behavior)) throw new Error(`The behavior ${behavior} is not supported.`);
  const joins = JOINS[behavior]!;
  return (source) => {
    const parts = partition(source.text, pattern);
    if (invert) for (const part of parts) part.isMatch = !part.isMatch;
    const words: Aligned[] = [];
    let start = 0;
    parts.forEach((part, index) => {
      const next = parts[index + 1];
      if (next && joins(part, next)) return;
      if (part.end > start && !(behavior === 'Removed' && part.isMatch)) words.push(slice(source, start, part.end));
      start = part.end;
    });
    return words;
  };
}

const chain =
  (steps: PreTokenizer[]): PreTokenizer =>
  (source) =>
    steps.reduce((words, step) => words.flatMap((word) => step(word)), [source]);

const atSpaces = splitter(/\p{White_Space}/gu, 'Removed');

/** Before which parts of a text Metaspace puts a space. Older files say it with `add_prefix_space`. */
export function prependScheme(settings: Settings): string {
  const scheme = settings.add_prefix_space === false ? 'never' : field(settings, 'prepend_scheme', 'string', 'always');
  if (['always', 'first', 'never'].includes(scheme)) return scheme;
  throw new Error(`The prepend_scheme ${scheme} is not supported.`);
}

const PRE_TOKENIZERS: Record<string, (settings: Settings) => PreTokenizer> = {
  BertPreTokenizer: () => chain([atSpaces, splitter(PUNCTUATION, 'Isolated')]),
  ByteLevel(settings) {
    const addsSpace = field(settings, 'add_prefix_space', 'boolean');
    const split = field(settings, 'use_regex', 'boolean', true) ? splitter(GPT2_WORDS, 'Isolated') : chain([]);
    return (source) => split(addsSpace && source.text[0] !== ' ' ? prepend(source, ' ') : source).map(toByteLevel);
  },
  CharDelimiterSplit: (settings) => splitter(literal(field(settings, 'delimiter', 'string')), 'Removed'),
  Digits: (settings) =>
    splitter(/\p{N}/gu, field(settings, 'individual_digits', 'boolean') ? 'Isolated' : 'Contiguous'),
  FixedLength: (settings) => splitter(new RegExp(`.{1,${field(settings, 'length', 'number', 5)}}`, 'gsu'), 'Isolated'),
  Metaspace(settings) {
    const [space, scheme] = [field(settings, 'replacement', 'string'), prependScheme(settings)];
    const split = field(settings, 'split', 'boolean', true) ? splitter(literal(space), 'MergedWithNext') : chain([]);
    return (source) => {
      const spaced = mapCharacters(source, (character) => (character === ' ' ? space : character));
      const prepends = scheme === 'always' || (scheme === 'first' && source.starts[0] === 0);
      return split(prepends && !spaced.text.startsWith(space) ? prepend(spaced, space) : spaced);
    };
  },
  Punctuation: (settings) => splitter(PUNCTUATION, field(settings, 'behavior', 'string', 'Isolated')),
  Sequence: (settings) => chain(field(settings, 'pretokenizers', 'list').map(preTokenizerOf)),
  Split: (settings) =>
    splitter(patternOf(settings), field(settings, 'behavior', 'string'), field(settings, 'invert', 'boolean', false)),
  Whitespace: () => splitter(new RegExp(`[${WORD}]+|[^${WORD}\\p{White_Space}]+`, 'gu'), 'Removed', true),
  WhitespaceSplit: () => atSpaces,
};

export const preTokenizerOf = (settings: unknown): PreTokenizer =>
  settings == null ? chain([]) : build('pre-tokenizer', PRE_TOKENIZERS, settings);
