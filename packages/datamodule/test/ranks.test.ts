import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';

const mpiexec = findTool('mpiexec');
const program = fileURLToPath(new URL('fixtures/on-ranks.js', import.meta.url));

test.skipIf(!mpiexec)('ranks wait for prepareData on rank zero, share its failure, and load their own slices', () => {
  const args = ['-n', '2', process.execPath, '--conditions=@x/source', program, join(scratchDir(), 'rows.json')];
  expect(JSON.parse(execFileSync(mpiexec, args, { encoding: 'utf8', timeout: 100_000 }))).toEqual([
    { failure: 'offline', batches: [[1, 2], [5]] },
    { failure: 'prepareData failed on rank 0: offline', batches: [[3, 4], []] },
  ]);
});
