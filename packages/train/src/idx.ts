export * from '@x/datamodule/idx';
