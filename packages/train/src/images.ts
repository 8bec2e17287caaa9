export * from '@x/datamodule/images';
