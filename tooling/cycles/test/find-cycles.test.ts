import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../test-tools/src/index.ts';
import { findCycles } from '../src/find-cycles.ts';

/** The first line of each cycle in a `src` whose files import the type of one other file each, or nothing. */
async function cyclesOf(files) {
  const root = realpathSync(scratchDir());
  for (const [name, target] of Object.entries(files)) {
    const file = join(root, 'src', name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, target ? `import type { T } from '${target}';\nexport type U = T;` : 'export type T = 1;');
  }
  return (await findCycles(root, ['src'])).map((cycle) => cycle.split('\n')[0]);
}

test('imports that go one way pass', async () => {
  expect(await cyclesOf({ 'index.ts': './a/x.ts', 'a/x.ts': '../shared.ts', 'shared.ts': '' })).toEqual([]);
});

test('finds files that import the types of each other', async () => {
  expect(await cyclesOf({ 'x.ts': './y.ts', 'y.ts': './x.ts' })).toEqual(['src/x.ts -> src/y.ts -> src/x.ts']);
});

test('finds folders that import each other, though no file is in a cycle, through subfolders', async () => {
  const files = { 'a/x.ts': '../b/one/y.ts', 'b/one/y.ts': '', 'b/two/z.ts': '../../a/w.ts', 'a/w.ts': '' };
  expect(await cyclesOf(files)).toEqual(['src/a -> src/b -> src/a']);
});
