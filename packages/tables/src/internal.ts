// For @x/datamodule. Nothing here is kept from one release to the next.
export { inspectTarget } from './encode/target.ts';
