export * from '@x/tables';
export { splitTable, type SplitTableOptions, type TableSplit } from './split-table.ts';
