import type { ReadTableOptions, Table, TableEncoder } from '@x/train/table';
import type { FinishedRun } from '../../task.ts';
import type { TableState } from './data.ts';
import { TableFile } from './read-flags.ts';

/** Reads rows to predict. They may be written as the training file was, or in any way that the reader finds alone. */
export async function readNewRows(run: FinishedRun, encoder: TableEncoder, source: TableFile): Promise<Table> {
  const trained = TableFile.fromArgs(run.settings).readOptions;
  const own = source.readOptions;
  const read = (options: ReadTableOptions): Promise<Table> =>
    encoder.read(source.options.file, { ...own, ...options, keepCells: true });
  const decimal = own.decimal ?? trained.decimal;
  // The numbers of lines are particular to a file, and are not taken over.
  const asTrained = {
    decimal,
    delimiter: own.delimiter ?? trained.delimiter,
    encoding: own.encoding ?? trained.encoding,
    quotes: own.quotes && trained.quotes,
    header: own.header ?? (trained.header === false ? false : undefined),
  };
  const errors: unknown[] = [];
  for (const options of [{ decimal }, asTrained, {}, { header: asTrained.header }]) {
    const table = await read(options).catch((error: unknown) => void errors.push(error));
    if (table?.options.header === false) checkWidth(table, run.dataState as TableState);
    if (table) return table;
  }
  // That of the training's way, which is the likeliest.
  throw errors[1];
}

/** Without names, a column that is left out would move all those after it. */
function checkWidth({ file, columns }: Table, { width = columns.length, target }: TableState): void {
  if (columns.length === width || (columns.length === width - 1 && target.name === `column ${width}`)) return;
  throw new Error(
    `${file} has ${columns.length} columns, but the training file had ${width}. Without a header they go by their ` +
      `place, so keep them all, with ? or any other value for the target, "${target.name}".`,
  );
}
