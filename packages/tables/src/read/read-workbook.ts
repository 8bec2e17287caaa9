import { readBytes } from '@x/platform';
import { textOf } from '../columns/typed-value.ts';
import { foldName } from '../fold.ts';
import { MAX_WORKBOOK_BYTES } from '../limits.ts';
import { counted, quote, quoteAll } from '../wording.ts';
import type { Row } from '../row.ts';

/** A spreadsheet holds a time of day as a time on the day that its calendar starts. */
const END_OF_TIMES = Date.UTC(1900, 0, 1);

async function readSheets(file: string): Promise<{ sheet: string; data: unknown[][] }[]> {
  const [{ default: read }, { unzipSync }] = await Promise.all([import('read-excel-file/universal'), import('fflate')]);
  const bytes = await readBytes(file);
  let size = 0;
  try {
    unzipSync(bytes, { filter: ({ originalSize }) => ((size += originalSize), false) });
    if (size <= MAX_WORKBOOK_BYTES) return await read(new Uint8Array(bytes).buffer);
  } catch (cause) {
    const problem = `It is cut short, damaged, or another kind of ZIP file (${(cause as Error).message})`;
    throw new Error(`Cannot read ${file} as a workbook. ${problem}. Save it again as .xlsx or CSV.`, { cause });
  }
  throw new RangeError(`${file} unpacks to over the limit of ${counted(MAX_WORKBOOK_BYTES, 'byte')}. Save it as CSV.`);
}

function valueOf(cell: unknown): unknown {
  if (!(cell instanceof Date)) return cell;
  // The fraction of a day in the file is a little off the second that was meant.
  const date = new Date(Math.round(cell.getTime() / 1000) * 1000);
  return date.getTime() < END_OF_TIMES ? date.toISOString().slice(11, 19) : date;
}

/** Gives the rows of a sheet that are not empty to `onRow`, and says which sheet that was if there are several. */
export async function readWorkbook(
  file: string,
  name: string | undefined,
  onRow: (row: Row) => void,
): Promise<string[]> {
  const sheets = (await readSheets(file)).filter(({ data }) => data.length > 0);
  const names = sheets.map(({ sheet }) => sheet);
  // The first sheet is often only a cover.
  const sizes = sheets.map(({ data }) => data.length * data[0]!.length);
  const largest = sheets[sizes.indexOf(Math.max(...sizes))];
  const chosen = name === undefined ? largest : sheets.find(({ sheet }) => foldName(sheet) === foldName(name));
  if (!chosen && name !== undefined) {
    throw new Error(`${file} has no sheet ${quote(name)} with data. Its sheets are: ${quoteAll(names)}.`);
  }
  const rows = chosen?.data ?? [];
  const starts = rows.map((row) => row.findIndex((cell) => cell !== null)).filter((start) => start >= 0);
  const margin = starts.reduce((least, start) => Math.min(least, start), Infinity);
  rows.forEach((row, place) => {
    const values = row.slice(margin).map(valueOf);
    const cells = values.map(textOf);
    if (cells.some(Boolean)) onRow({ cells, values, line: place + 1 });
  });
  if (name !== undefined || names.length < 2) return [];
  const others = names.filter((other) => other !== chosen!.sheet);
  return [`Read the largest sheet, ${quote(chosen!.sheet)}, and not ${quoteAll(others, 4)}. The option sheet chooses.`];
}
