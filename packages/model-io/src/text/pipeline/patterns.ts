import { toRegExp } from 'oniguruma-to-es';
import { field, type Settings } from './settings.ts';
import unicode from './unicode.json' with { type: 'json' };

/** The characters of `\w` in Rust, to be put in a class. */
export const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;

/**
 * A class of characters as the Rust library knows it. Its tables are those of Unicode 9 or before, and models learnt from
 * them, so JavaScript's newer ones would give other tokens. test/text/oracle/unicode_tables.py writes the file.
 */
export const rustClass = (name: keyof typeof unicode, flags = ''): RegExp =>
  new RegExp(`[${unicode[name].replace(/\w+/g, '\\u{$&}').replaceAll(' ', '')}]`, `u${flags}`);

export const literal = (text: string): RegExp =>
  new RegExp(text ? text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : '(?!)', 'gu');

/** The translating library takes `\w` from Oniguruma's manual. Oniguruma itself has other characters, and six more outside a class. */
function spellOutWords(source: string): string {
  let depth = 0;
  return source.replace(/\\.|[[\]]/gs, (part) => {
    if (part.length === 1) depth = Math.max(0, depth + (part === '[' ? 1 : -1));
    const members = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}${depth > 0 ? '' : '²³¹¼½¾'}`;
    const [word, boundary] = [`[${members}]`, `(?<=[${members}])(?![${members}])|(?<![${members}])(?=[${members}])`];
    const outside: Record<string, string> = depth > 0 ? {} : { '\\b': `(?:${boundary})`, '\\B': `(?!${boundary})` };
    return outside[part] ?? { '\\w': word, '\\W': `[^${members}]` }[part] ?? part;
  });
}

/** The `pattern` of a stage. A regular expression in the file is in Oniguruma's dialect. */
export function patternOf(settings: Settings): RegExp {
  const pattern = field(settings, 'pattern', 'object');
  if (pattern.Regex === undefined) return literal(field(pattern, 'String', 'string'));
  const source = field(pattern, 'Regex', 'string');
  try {
    return toRegExp(spellOutWords(source), { global: true, target: 'ES2024' });
  } catch (cause) {
    throw new Error(`The pattern ${source} is not supported: ${(cause as Error).message}.`, { cause });
  }
}

export interface Part {
  start: number;
  end: number;
  isMatch: boolean;
}

/** The matches of a global pattern, and what lies between them. */
export function partition(text: string, pattern: RegExp): Part[] {
  const parts: Part[] = [];
  let end = 0;
  for (const { 0: match, index: start } of text ? text.matchAll(pattern) : []) {
    // Oniguruma finds no empty match right after another match.
    if (!match && start === end && parts.length > 0) continue;
    if (start > end) parts.push({ start: end, end: start, isMatch: false });
    end = start + match.length;
    parts.push({ start, end, isMatch: true });
  }
  if (end < text.length) parts.push({ start: end, end: text.length, isMatch: false });
  return parts;
}

const SPACE = /\p{White_Space}/u;

/** The place after the white space that starts at `from`. */
export function skipSpace(text: string, from: number): number {
  while (from < text.length && SPACE.test(text[from]!)) from++;
  return from;
}

/** The place where the white space that ends at `to` starts. */
export function skipSpaceBack(text: string, to: number, limit = 0): number {
  while (to > limit && SPACE.test(text[to - 1]!)) to--;
  return to;
}
