export * from '@x/datamodule/table';
