export type { TableEncoderState, TableTask } from './encode/state.ts';
export { TableEncoder, type TableDataset, type TableEncoderOptions, type TableSample } from './encode/table-encoder.ts';
export { formatCsv } from './format-csv.ts';
export type { ColumnType, DateOrder, ReadTableOptions } from './options.ts';
export { readTable } from './read-table.ts';
export type { Table, TableColumn } from './table.ts';
