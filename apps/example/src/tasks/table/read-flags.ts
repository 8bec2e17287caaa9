import { DataModule } from '@x/train';
import type { ColumnType, ReadTableOptions } from '@x/train/table';

/** The flags that say how a file is written, which training and prediction share. */
export class TableFile extends DataModule.withOptions({
  file: { type: 'string', required: true, help: 'a CSV, TSV, JSON, Parquet or .xlsx file, or a folder of shards' },
  split: { type: 'string', help: 'which split of a folder to read, such as train' },
  sheet: { type: 'string', help: "a workbook's sheet (default: the largest)" },
  dateOrder: {
    type: 'string',
    choices: ['dmy', 'mdy', 'ymd'],
    help: 'for dates such as 01/02/24 (default: what fits)',
  },
  delimiter: { type: 'string', help: 'what separates cells, or "tab" (default: what fits the file)' },
  decimal: { type: 'string', choices: ['.', ','], help: 'the decimal mark (default: what the numbers show)' },
  encoding: { type: 'string', help: 'such as utf-16le or windows-1252 (default: utf-8)' },
  header: { type: 'string', help: 'the line with the column names, or "false" (default: found below any title)' },
  skipLines: { type: 'string', help: 'lines to leave out, such as 2,15' },
  missing: { type: 'string', help: 'texts that stand for no value, such as NA,-999' },
  quotes: { type: 'boolean', default: true, help: 'whether " encloses a cell' },
  keepFooter: { type: 'boolean', default: false, help: 'read last rows that look like totals as data' },
}) {
  get readOptions(): ReadTableOptions {
    const { delimiter, decimal, encoding, header, skipLines, missing, quotes, keepFooter } = this.options;
    const { split, sheet, dateOrder } = this.options;
    return {
      split,
      sheet,
      dateOrder,
      delimiter: delimiter === 'tab' || delimiter === '\\t' ? '\t' : delimiter,
      decimal,
      encoding,
      header: header === undefined ? undefined : header !== 'false' && lineNumber('--header', header),
      skipLines: skipLines?.split(',').map((line) => lineNumber('--skip-lines', line)),
      missing: missing?.split(','),
      quotes,
      keepFooter,
    };
  }
}

function lineNumber(flag: string, text: string): number {
  if (/^[1-9]\d{0,9}$/.test(text.trim())) return Number(text);
  throw new Error(`${flag}: "${text}" is not a line number. Lines count from 1.`);
}

/** Reads `zip=category,notes=ignore`. A name may hold commas. */
export function parseTypes(text: string): Record<string, ColumnType> {
  const pairs = text.split(/(?<==(?:number|category|date|ignore)),/).map((pair) => {
    const [, name, type] = /^(.+)=(number|category|date|ignore)$/.exec(pair.trim()) ?? [];
    if (name) return [name, type as ColumnType];
    throw new Error(`--types: "${pair}" must be COLUMN=number, COLUMN=category, COLUMN=date or COLUMN=ignore.`);
  });
  return Object.fromEntries(pairs);
}
