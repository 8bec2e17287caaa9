// A normalizer cleans a text before it is split, as by lowering its case.
import { mapCharacters, prepend, rewrite, slice, type Aligned } from './aligned.ts';
import { toByteLevel } from './byte-level.ts';
import { partition, patternOf, rustClass, skipSpace, skipSpaceBack } from './patterns.ts';
import { precompiled } from './precompiled.ts';
import { build, field, type Settings } from './settings.ts';

export type Normalizer = (text: Aligned) => Aligned;

const [CONTROL, MARK, NONSPACING_MARK] = [rustClass('control'), rustClass('mark'), rustClass('nonspacingMark')];
const DECOMPOSABLE = rustClass('decomposable');
const CHINESE =
  /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/u;
// eslint-disable-next-line no-control-regex
const NMT_DROPPED = /[\x01-\x08\v\x0e-\x1f\x7f\x8f\x9f]/;
const NMT_SPACE = /[\t\n\f\r\u1680\u200b-\u200f\u2028\u2029\u2581\ufeff\ufffd]/;

const chain =
  (steps: Normalizer[]): Normalizer =>
  (source) =>
    steps.reduce((text, step) => step(text), source);

const replacing =
  (pattern: RegExp, replace: (character: string) => string): Normalizer =>
  (source) =>
    pattern.test(source.text) ? mapCharacters(source, (each) => (pattern.test(each) ? replace(each) : each)) : source;

const dropping = (pattern: RegExp): Normalizer => replacing(pattern, () => '');
const lowercase = replacing(/\p{Changes_When_Lowercased}/u, (character) => character.toLowerCase());

const isNewerThanRust = (character: string): boolean =>
  !MARK.test(character) &&
  !DECOMPOSABLE.test(character) &&
  (/\p{M}/u.test(character) || character.normalize('NFKD') !== character);

function unicodeForm(form: 'NFC' | 'NFD' | 'NFKC' | 'NFKD'): Normalizer {
  const decomposition = form.replace(/C$/, 'D');
  const decompose = (character: string): string =>
    isNewerThanRust(character) ? character : character.normalize(decomposition);
  return (source) => {
    if (source.text.normalize(form) === source.text) return source;
    let [text, run] = ['', ''];
    for (const character of source.text) {
      if (isNewerThanRust(character)) [text, run] = [text + run.normalize(form) + character, ''];
      else run += character;
    }
    // Both texts decompose into equally many characters, which tells where each new character came from.
    return rewrite(mapCharacters(source, decompose), (write) => {
      let unit = 0;
      for (const character of text + run.normalize(form)) {
        write(character, unit);
        unit += decompose(character).length;
      }
    });
  };
}

function bertNormalizer(settings: Settings): Normalizer {
  const lowers = field(settings, 'lowercase', 'boolean', true);
  const steps: Normalizer[] = [];
  if (field(settings, 'clean_text', 'boolean', true))
    steps.push(
      dropping(CONTROL),
      replacing(/[^\P{White_Space} ]/u, () => ' '),
    );
  if (field(settings, 'handle_chinese_chars', 'boolean', true)) steps.push(replacing(CHINESE, (each) => ` ${each} `));
  if (field(settings, 'strip_accents', 'boolean', lowers)) steps.push(unicodeForm('NFD'), dropping(NONSPACING_MARK));
  return chain(lowers ? [...steps, lowercase] : steps);
}

const NORMALIZERS: Record<string, (settings: Settings) => Normalizer> = {
  BertNormalizer: bertNormalizer,
  ByteLevel: () => toByteLevel,
  Lowercase: () => lowercase,
  NFC: () => unicodeForm('NFC'),
  NFD: () => unicodeForm('NFD'),
  NFKC: () => unicodeForm('NFKC'),
  NFKD: () => unicodeForm('NFKD'),
  Nmt: () => chain([dropping(NMT_DROPPED), replacing(NMT_SPACE, () => ' ')]),
  Precompiled: (settings) => precompiled(field(settings, 'precompiled_charsmap', 'string')),
  Prepend(settings) {
    const prefix = field(settings, 'prepend', 'string');
    return (source) => prepend(source, prefix);
  },
  Replace(settings) {
    const [pattern, content] = [patternOf(settings), field(settings, 'content', 'string')];
    return (source) =>
      rewrite(source, (write) => {
        for (const { start, end, isMatch } of partition(source.text, pattern)) {
          if (isMatch) write(content, end - 1);
          else for (let unit = start; unit < end; unit++) write(source.text[unit]!, unit);
        }
      });
  },
  Sequence: (settings) => chain(field(settings, 'normalizers', 'list').map(normalizerOf)),
  Strip(settings) {
    const [left, right] = [field(settings, 'strip_left', 'boolean'), field(settings, 'strip_right', 'boolean')];
    return (source) => {
      const { text } = source;
      return slice(source, left ? skipSpace(text, 0) : 0, right ? skipSpaceBack(text, text.length) : text.length);
    };
  },
  StripAccents: () => dropping(MARK),
};

export const normalizerOf = (settings: unknown): Normalizer =>
  settings == null ? chain([]) : build('normalizer', NORMALIZERS, settings);
