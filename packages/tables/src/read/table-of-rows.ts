import { ColumnSet, type Expectations } from '../columns/column-set.ts';
import type { ReadTableOptions } from '../options.ts';
import type { Table } from '../table.ts';
import { BodyFilter } from './body-filter.ts';
import { findLayout } from './find-header.ts';
import type { Row } from '../row.ts';
import { readRows } from './read-rows.ts';
import { readWorkbook } from './read-workbook.ts';
import type { Source } from './source.ts';

/** The header is looked for among this many rows. */
const HEAD_ROWS = 150;

/** Reads a CSV file or a workbook, in which a header has to be found and the rows around the data left out. */
export async function tableOfRows(source: Source, options: ReadTableOptions, expected: Expectations): Promise<Table> {
  const { file } = source;
  const skipped = new Set(options.skipLines);
  const head: Row[] = [];
  const notes: string[] = [];
  const begin = (): { columns: ColumnSet; body: BodyFilter } => {
    const layout = findLayout(file, head, options.header);
    if (!layout.hasHeader && options.header === undefined) {
      notes.push(
        `Read line ${head[0]!.line} as data, since its words recur below. If they are names, set the option header.`,
      );
    }
    const columns = new ColumnSet(
      file,
      layout.names,
      layout.hasHeader ? options : { ...options, header: false },
      expected,
    );
    const labels = expected.categories?.flatMap((column) => column.labels) ?? [];
    const body = new BodyFilter(file, layout, options.keepFooter ?? false, labels, (row) => columns.add(row));
    for (const row of layout.body) body.push(row);
    return { columns, body };
  };
  let begun: ReturnType<typeof begin> | undefined;
  const onRow = (row: Row): void => {
    if (skipped.has(row.line) || row.line < (options.header || 0)) return;
    if (begun) begun.body.push(row);
    else if (head.push(row) === HEAD_ROWS) begun = begin();
  };
  let delimiter: string | undefined;
  if (source.format === 'xlsx') notes.push(...(await readWorkbook(file, options.sheet, onRow)));
  else delimiter = await readRows(source, options, onRow);
  const { columns, body } = begun ?? begin();
  return columns.finish([...notes, ...body.finish()], { delimiter });
}
