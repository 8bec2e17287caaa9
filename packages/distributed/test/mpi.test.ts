import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'tsup';
import { describe, expect, test } from 'vitest';
import { installedNodes, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { launch, mpiexec, run, script } from './launch.ts';

describe.skipIf(!mpiexec || process.platform !== 'linux')('under mpiexec', () => {
  test.concurrent.each([
    ['throw', 2, /\[rank 1\] SyntaxError[^]*endings\.ts/],
    ['reject', 2, /\[rank 1\] Error: Nobody caught this/],
    ['kill', 2, /signal 9|Killed/],
    ['exit', 2, /Rank 1 exited with code 0 while rank 0 was waiting for it in allReduce/],
    ['return', 2, /\[rank 1\] Exited early, with code 0: rank 0 called allReduce/],
    ['other-size', 2, /called allReduce\(Float32Array\(3\), sum\), but rank 1 called allReduce\(Float32Array\(2\)/],
    ['other-call', 2, /but rank 1 called barrier\(\)/],
    ['rank-zero-busy', 3, /Exited early, with code 0: rank 2 called allReduce/],
    ['before-connect', 2, /ended before it called connect\(\)|without calling "init"/],
  ])('a fault on one rank ends the job with its cause: %s', async (ending, ranks, cause) => {
    const { code, output } = await launch(ranks, [script('endings'), ending]);
    expect(output).toMatch(cause);
    expect(output).not.toMatch(/went on regardless|Segmentation/);
    expect(code).not.toBe(0);
    expect((output.match(/\/dev\/shm\/\S+/g) ?? []).filter(existsSync)).toEqual([]);
  });

  test.concurrent.each([
    ['rank-zero-late', 0],
    ['agreed', 7],
  ])('rank zero finishes its work, and the job has the code of its ranks: %s', async (ending, expected) => {
    const { code, output } = await launch(2, [script('endings'), ending]);
    expect(output).toContain('flushed');
    expect(output).not.toContain('[rank');
    expect(code).toBe(expected);
  });

  test('collectives give the bits of a sum in rank order, on every rank', async () => {
    const { code, output } = await launch(3, [script('collectives')]);
    expect(output.match(/rank \d of 3 is right/g), output).toHaveLength(3);
    expect(code).toBe(0);
  });

  test('joining takes no memory from a heap that cannot grow', async () => {
    const { code, output } = await launch(2, [script('full-heap')]);
    expect(output).toBe('The heap lost 0 bytes.\n'.repeat(2));
    expect(code).toBe(0);
  });

  test('a bundle works on every Node, through symbolic links too, and says why koffi does not load', async () => {
    const outDir = scratchDir();
    const entry = { job: script('collectives') };
    await build({ entry, outDir, format: 'esm', config: false, silent: true, outExtension: () => ({ js: '.mjs' }) });
    const start = (node) => run(mpiexec, ['-n', '2', node, join(outDir, 'job.mjs')], { NODE_PATH: '' });
    expect((await start(process.execPath)).output).toContain('npm install koffi');

    const modules = join(outDir, 'node_modules');
    mkdirSync(modules);
    writeFileSync(join(modules, 'koffi.js'), "throw new Error('wrong ELF class');");
    const { output } = await start(process.execPath);
    expect(output).toContain('did not load (wrong ELF class)');
    expect(output).not.toContain('npm install');

    rmSync(modules, { recursive: true });
    symlinkSync(fileURLToPath(new URL('../node_modules', import.meta.url)), modules);
    for (const [major, node] of installedNodes()) {
      const { code, output } = await start(node);
      expect(output.match(/rank \d of 2 is right/g), `Node ${major}: ${output}`).toHaveLength(2);
      expect(code).toBe(0);
    }
  });

  test('a library that sees a job of one is refused', async () => {
    const env = { RANK: '0', WORLD_SIZE: '2', PATH: join(mpiexec, '..') };
    const { code, output } = await run(process.execPath, [script('collectives')], env);
    expect(output).toMatch(/RANK=0, WORLD_SIZE=2.*sees it as rank 0 of 1.*X_TRAIN_MPI_LIBRARY/);
    expect(code).toBe(1);
  });

  test('a wrapper that closes the connection to the launcher is named', async () => {
    const env = { PMI_RANK: '0', PMI_SIZE: '2', PMI_FD: '900' };
    const { code, output } = await run(process.execPath, [script('collectives')], env);
    expect(output).toMatch(/such as npm.*start node itself/);
    expect(code).toBe(1);
  });
});
