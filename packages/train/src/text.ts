export * from '@x/model-io/text';
