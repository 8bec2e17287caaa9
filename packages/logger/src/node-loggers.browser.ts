import { needsNode } from '@x/platform';

const INSTEAD = 'Read the numbers in a handler, or extend Logger.';

export const CsvLogger = needsNode('CsvLogger', INSTEAD);
export const MlflowLogger = needsNode('MlflowLogger', INSTEAD);
export const ReportLogger = needsNode('ReportLogger', INSTEAD);
export const TensorBoardLogger = needsNode('TensorBoardLogger', INSTEAD);
export const writeReport = needsNode('writeReport', INSTEAD);

export const shareFolders = (): void => {};
export const pageOf = (): undefined => undefined;
