/** What a cell holds, as far as the cell alone can tell. */
export const Kind = {
  missing: 0,
  /** Such as "None": missing among numbers, but a category among words. */
  nothing: 1,
  date: 2,
  text: 3,
  /** A number that reads the same with either decimal mark. */
  plain: 4,
  /** A number that only makes sense with a decimal point: 1.5 or 1,234,567. */
  point: 5,
  comma: 6,
  /** 1.234, which is 1234 where the decimal mark is a comma. Its value is the fraction. */
  maybePoint: 7,
  maybeComma: 8,
} as const;

export interface Cell {
  kind: number;
  value: number;
  /** What stands beside a number, such as "$" or "kg". */
  unit: string;
}

const wordCell = (kind: number): Cell => ({ kind, value: NaN, unit: '' });
const [MISSING_CELL, NOTHING_CELL, DATE_CELL, TEXT_CELL] = [0, 1, 2, 3].map(wordCell) as [Cell, Cell, Cell, Cell];

const MAX_VALUE_LENGTH = 100;
const MISSING = /^(?:n\/?a|n\.a\.|nan|null|<na>|\\N|\?|#(?:n\/a|div\/0!|value!|ref!|name\?|num!|null!))$/i;
const NOTHING = /^(?:none|nil|missing|\.{1,3}|(?:\p{Sc} *)?[-–—]{1,3})$/iu;

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t?ember|ober)?\\.?';
const DAY = '\\d\\d?(?:st|nd|rd|th|\\.)?';
const YEAR = '(?:\\d{4}|\\d\\d)';
const TIME = '\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?:\\s?[ap]m)?(?: ?(?:z|utc|gmt))?(?: ?[+-]\\d\\d:?(?:\\d\\d)?)?';
const DATES = [
  '\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?',
  `\\d\\d?[-/.]\\d\\d?[-/.]${YEAR}`,
  '(?:19|20)\\d\\d[-/][01]\\d',
  '[01]?\\d/(?:19|20)\\d\\d',
  '\\d{4}年\\d\\d?月(?:\\d\\d?日)?',
  `${DAY}[-\\s]?${MONTH}(?:,?[-\\s]?${YEAR})?`,
  `${DAY}[-\\s]\\p{L}{3,10}\\.?[-\\s](?:19|20)\\d\\d`,
  `${MONTH}[-\\s](?:${DAY},?\\s)?${YEAR}`,
];
const DATE = new RegExp(`^(?:(?:\\p{L}{3,9},\\s)?(?:${DATES.join('|')})(?:(?:,?\\s|T)${TIME})?|${TIME})$`, 'iu');

const SIMPLE = /^-?\d+(?:\.\d+)?$/;
const DECORATED =
  /^([+-]?)(?:([A-Z]{0,2}\p{Sc}) *)?([+-]?)([.,]?\d(?:[\d.,'’ ]*\d)?\.?)([eE][+-]?\d+)?(-?) ?([%‰°℃℉\p{Sc}\p{L}][\p{L}°/²³]{0,9})?$/u;
const EITHER = /^[1-9]\d{0,2}[.,]\d{3}$/;
const UNGROUPED = /^\d*([.,])?\d*$/;
const GROUPED = /^([1-9]\d{0,2}([.,'’ ])(?:\d\d,)*\d{3}(?:\2\d{3})*)(?:([.,])(\d+))?$/;

export const isNumber = (kind: number): boolean => kind >= Kind.plain;

/** The kind of a run of digits and marks, and the same run as JavaScript spells it. */
function readDigits(digits: string, hasExponent: boolean): [kind: number, digits: string] | undefined {
  const ungrouped = UNGROUPED.exec(digits);
  if (ungrouped) {
    const isEither = !hasExponent && EITHER.test(digits);
    if (ungrouped[1] === ',') return [isEither ? Kind.maybeComma : Kind.comma, digits.replace(',', '.')];
    return [isEither ? Kind.maybePoint : ungrouped[1] ? Kind.point : Kind.plain, digits];
  }
  const [, whole, group, mark, fraction = ''] = GROUPED.exec(digits) ?? [];
  if (whole === undefined || group === mark || (group !== ',' && whole.includes(','))) return undefined;
  const kind = mark === '.' || group === ',' ? Kind.point : mark === ',' || group === '.' ? Kind.comma : Kind.plain;
  return [kind, `${whole.replace(/\D/g, '')}.${fraction}`];
}

function parseDecorated(text: string): Cell {
  // Not NFKC on the whole text, which would turn 10² into 102.
  const ascii = text.replace(/[！-～\s]/g, (wide) => wide.normalize('NFKC')).replace(/[−–]/g, '-');
  const inBrackets = ascii.startsWith('(') && ascii.endsWith(')');
  const match = DECORATED.exec(inBrackets ? ascii.slice(1, -1) : ascii);
  if (!match) return TEXT_CELL;
  const [, before, currency = '', after, digits, exponent = '', behind, unit = ''] = match;
  const sign = `${inBrackets ? '-' : ''}${before}${after}${behind}`;
  const read = readDigits(digits!, exponent !== '');
  const value = read ? Number(sign + read[1] + exponent) : NaN;
  return Number.isFinite(value) ? { kind: read![0], value, unit: currency + unit } : TEXT_CELL;
}

/** Reads a trimmed cell. With `usualMissing` off, NA and its like are plain text. */
export function parseCell(text: string, usualMissing = true): Cell {
  if (text === '') return MISSING_CELL;
  if (text.length > MAX_VALUE_LENGTH) return TEXT_CELL;
  if (SIMPLE.test(text)) {
    const point = text.indexOf('.');
    const isEither = point === text.length - 4 && EITHER.test(text[0] === '-' ? text.slice(1) : text);
    return { kind: point < 0 ? Kind.plain : isEither ? Kind.maybePoint : Kind.point, value: Number(text), unit: '' };
  }
  if (usualMissing && MISSING.test(text)) return MISSING_CELL;
  if (usualMissing && NOTHING.test(text)) return NOTHING_CELL;
  return DATE.test(text) ? DATE_CELL : parseDecorated(text);
}

/** `parseCell`, with the user's own texts for a missing value if there are any. -999 then also covers -999.0. */
export function cellParser(missing: readonly string[] | undefined): (text: string) => Cell {
  if (!missing) return parseCell;
  const texts = new Set(missing.map((text) => text.trim().toLowerCase()));
  const values = new Set([...texts].filter((text) => SIMPLE.test(text)).map(Number));
  return (text) => {
    const cell = parseCell(text, false);
    return texts.has(text.toLowerCase()) || values.has(cell.value) ? MISSING_CELL : cell;
  };
}
