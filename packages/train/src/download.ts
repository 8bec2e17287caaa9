export * from '@x/datamodule/download';
