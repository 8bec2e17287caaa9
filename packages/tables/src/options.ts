import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';

/** How a column is used: scaled, one-hot encoded, as time and cycles, kept as text, or left out. */
export type ColumnType = 'number' | 'category' | 'date' | 'text' | 'ignore';

/** The order of day, month and year in a date such as 01/02/2024. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

export interface ReadTableOptions {
  /** Types by column name, in place of the inferred ones. */
  types?: Readonly<Record<string, ColumnType>>;
  /** The texts that stand for no value, in place of `NA`, `null` and the like. An empty cell always does. */
  missing?: readonly string[];
  /** What separates cells. By default a tab, semicolon, bar, comma or `' '` for runs of blanks, whichever fits. */
  delimiter?: string;
  /** The decimal mark. By default the one that the file's numbers show. */
  decimal?: '.' | ',';
  /** By default, the only order that fits all dates of a column. */
  dateOrder?: DateOrder;
  /** The name of a workbook's sheet. The default is the largest. */
  sheet?: string;
  /** In a folder with several splits, the one to read, such as `'train'`. */
  split?: string;
  /** An encoding that `TextDecoder` knows, such as `utf-16le` or `windows-1252`. The default is `utf-8`. */
  encoding?: string;
  /** The line with the column names, counted from 1, or `false` for none. By default it is found below any title. */
  header?: number | false;
  /** Lines to leave out, counted from 1, such as a row of units. */
  skipLines?: readonly number[];
  /** Whether `"` encloses a cell. The default is true. */
  quotes?: boolean;
  /** Reads last rows that look like totals or remarks as data. The default is false. */
  keepFooter?: boolean;
  /** Keeps apart categories that differ only in case, spacing or typography. The default is false. */
  exactCategories?: boolean;
  /** Also keeps the text of every cell, for `table.cells`. The default is false. */
  keepCells?: boolean;
}

const switches = ['quotes', 'keepFooter', 'exactCategories', 'keepCells'] as const;
const others = [
  'types',
  'missing',
  'delimiter',
  'decimal',
  'encoding',
  'header',
  'skipLines',
  'dateOrder',
  'sheet',
  'split',
];

function demand(isMet: boolean, name: string, expected: string, value: unknown): void {
  if (!isMet && value !== undefined) throw new TypeError(`${name} must be ${expected}, not ${show(value)}.`);
}

export function checkReadOptions(options: ReadTableOptions): void {
  checkOptionNames('readTable', options, [...others, ...switches]);
  const { types = {}, missing, delimiter, decimal, dateOrder, sheet, header, skipLines } = options;
  for (const name of switches) demand(typeof options[name] === 'boolean', name, 'true or false', options[name]);
  for (const [name, type] of Object.entries(types)) {
    const isKnown = ['number', 'category', 'date', 'text', 'ignore'].includes(type);
    demand(isKnown, `The type of ${show(name)}`, '"number", "category", "date", "text" or "ignore"', type);
  }
  const areTexts = Array.isArray(missing) && missing.every((text) => typeof text === 'string');
  demand(areTexts, 'missing', 'a list of strings', missing);
  const isDelimiter = typeof delimiter === 'string' && /^[^"\r\n\uFEFF]+$/.test(delimiter);
  demand(isDelimiter, 'delimiter', 'text without a quote or a line break', delimiter);
  demand(decimal === '.' || decimal === ',', 'decimal', '"." or ","', decimal);
  demand(['dmy', 'mdy', 'ymd'].includes(dateOrder!), 'dateOrder', '"dmy", "mdy" or "ymd"', dateOrder);
  demand(typeof sheet === 'string', 'sheet', "a sheet's name", sheet);
  if (header !== undefined && header !== false) checkInteger('header', header, 1);
  demand(Array.isArray(skipLines), 'skipLines', 'a list of line numbers', skipLines);
  for (const line of skipLines ?? []) checkInteger('Each of skipLines', line, 1);
}

export type Format = 'delimited' | 'json' | 'parquet' | 'xlsx';

const FORMAT_NAMES = { delimited: 'CSV', json: 'JSON', parquet: 'Parquet', xlsx: 'a workbook' };
const FORMATS_OF: Partial<Record<keyof ReadTableOptions, Format[]>> = {
  delimiter: ['delimited'],
  encoding: ['delimited', 'json'],
  header: ['delimited', 'xlsx'],
  sheet: ['xlsx'],
};

/** Refuses an option that means nothing for the file's format. */
export function checkOptionsFit(file: string, format: Format, options: ReadTableOptions): void {
  for (const [name, formats] of Object.entries(FORMATS_OF)) {
    if (options[name as keyof ReadTableOptions] === undefined || formats.includes(format)) continue;
    throw new TypeError(
      `${file} is ${FORMAT_NAMES[format]}, to which the option ${name} does not apply. Leave it out.`,
    );
  }
}
