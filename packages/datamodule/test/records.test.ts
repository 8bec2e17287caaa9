import { appendFileSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { DataLoader } from '../src/index.ts';
import { readRecords, splitTable } from '../src/table/index.ts';
import { collect, passOf, range, sorted } from './support.ts';

function fileOf(content, name = 'corpus.jsonl') {
  const file = join(scratchDir(), name);
  writeFileSync(file, content);
  return file;
}

test('a bad line, and a record that map refuses, are named by their lines', async () => {
  await expect(readRecords(fileOf('{"a":1}\n\n{"a":}\n'))).rejects.toThrow(/corpus.jsonl, line 3: .*not valid JSON/);
  const file = fileOf('{"a":{"b":1}}\n\n{"a":null}\n');
  for (const map of [({ a }) => a.b, async ({ a }) => a.b]) {
    await expect(collect(new DataLoader(await readRecords(file, { map })))).rejects.toThrow(/corpus.jsonl, line 3: /);
  }
  await expect(readRecords(fileOf('a,b\n1,2\n', 'a.csv'))).rejects.toThrow(/with readTable/);
});

test('splitTable says what it needs in place of an array', () => {
  expect(() => splitTable([{ a: 1 }], { target: 'a' })).toThrow(/readTable.*not an array.*randomSplit/);
});

describe('a corpus that stays on the disk', () => {
  const COUNT = 1700;
  const lines = range(COUNT).map((n) => JSON.stringify({ n, text: 'é'.repeat(5000 + n) }));
  const byNumber = { map: ({ n }) => n };

  function useCache() {
    const cache = scratchDir();
    vi.stubEnv('XDG_CACHE_HOME', cache);
    onTestFinished(() => void vi.unstubAllEnvs());
    return () => readdirSync(cache, { recursive: true }).filter((name) => /\.\w+$/.test(name));
  }

  test.each([
    ['corpus.jsonl', () => `\uFEFF${lines.join('\r\n\r\n')}`],
    ['corpus.json', () => `[${lines.join()}]`],
    ['corpus.jsonl.gz', () => gzipSync(lines.join('\n'), { level: 0 })],
  ])('%s shuffles, splits over ranks, and resumes without reading a record twice', async (name, content) => {
    const cached = useCache();
    const file = fileOf(content(), name);
    const options = { batchSize: 100, shuffle: true };
    const whole = await passOf(new DataLoader(await readRecords(file, byNumber), options));
    expect(sorted(whole.flat())).toEqual(range(COUNT));
    expect(Math.max(...whole[0]) - Math.min(...whole[0])).toBeGreaterThan(COUNT / 2);
    const index = join(process.env.XDG_CACHE_HOME, cached()[0]);
    const made = statSync(index).ino;

    const read = [];
    const slices = [];
    for (const rank of [0, 1]) {
      const records = await readRecords(file, { map: ({ n }) => (read.push(n), n) });
      const loader = new DataLoader(records, { ...options, shard: { rank, worldSize: 2 } });
      loader.loadStateDict({ ...loader.stateDict(), batch: 15 });
      slices.push(await passOf(loader));
    }
    expect([0, 1].map((batch) => slices.flatMap((slice) => slice[batch]))).toEqual(whole.slice(15));
    expect([read.length, statSync(index).ino]).toEqual([200, made]);
  });

  test('is indexed anew once it has changed', async () => {
    const cached = useCache();
    const file = fileOf(lines.join('\n'));
    const before = await readRecords(file);
    writeFileSync(file, lines.toReversed().join('\n'));
    utimesSync(file, 1, 1);
    expect(() => before.get(0)).toThrow(/has changed/);
    expect([(await readRecords(file, byNumber)).get(0), cached().length]).toEqual([COUNT - 1, 1]);
    appendFileSync(file, '\n{"n": {"cut": 1}');
    await expect(readRecords(file)).rejects.toThrow(/line 1701: /);
  });

  test('is read by workers', async () => {
    useCache();
    const loader = new DataLoader(await readRecords(fileOf(lines.join('\n'))), { batchSize: 3, workers: 1 });
    onTestFinished(() => loader.close());
    expect([...(await collect(loader, 1))[0].n.data]).toEqual([0, 1, 2]);
  });
});
