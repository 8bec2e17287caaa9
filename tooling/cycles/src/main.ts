// Part of `lint`: fails if the files or the folders of any src import each other in a circle.
import { existsSync, readdirSync } from 'node:fs';
import { findCycles } from './find-cycles.ts';

const folders = ['packages', 'apps', 'tooling']
  .flatMap((parent) => readdirSync(parent).map((name) => `${parent}/${name}/src`))
  .filter((folder) => existsSync(folder));

// Two public types name each other: an engine takes events, and an event's filter is handed the engine.
const allowed = ['packages/events/src/events/event-filter.ts imports packages/events/src/engine.ts'];

const cycles = await findCycles('.', folders, allowed);
if (cycles.length > 0) {
  console.error(`${cycles.join('\n\n')}\n\nImports must go one way. Move what both sides need to a file below them.`);
  process.exitCode = 1;
}
