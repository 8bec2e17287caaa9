import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runPython } from '../../../packages/datamodule/test/python.ts';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { runExample } from './run-example.ts';

test('a table that pandas saved in each format trains to the same weights', async () => {
  const cwd = join(scratchDir(), 'files');
  mkdirSync(cwd);
  await runPython('files.py', cwd);
  const weights = [];
  for (const [file, ...flags] of [
    ['table.csv'],
    ['table.jsonl'],
    ['table.json'],
    ['table.xlsx'],
    ['hub', '--split', 'train'],
  ]) {
    const out = `${file}-run`;
    const args = ['table', '--file', file, ...flags, '--target', 'rent', '--epochs', '2', '--out', out];
    const { code, stderr } = await runExample(args, { cwd });
    expect(code, stderr).toBe(0);
    weights.push(readFileSync(join(cwd, out, 'model.safetensors')).toString('base64'));
  }
  expect(new Set(weights).size).toBe(1);
});
