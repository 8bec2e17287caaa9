// For @x/datamodule. Nothing here is kept from one release to the next.
export { inspectTarget } from './encode/target.ts';
export { pathOf } from '#platform/read/open-bytes';
export { openSource } from './read/source.ts';
export { listShards } from './records/list-shards.ts';
export { parseJson } from './records/parse-json.ts';
export { describePlace, scanRecords, type RawRecord } from './records/scan-records.ts';
