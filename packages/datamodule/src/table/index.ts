export * from '@x/tables';
export { splitTable, type SplitTableOptions, type TableSplit } from './split-table.ts';
export { readRecords, type ReadRecordsOptions, type RecordDataset } from '../records/read-records.ts';
