import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readTable, splitTable } from '@x/train/table';
import { expect, test } from 'vitest';
import { packageFlags, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { TableData } from '../src/tasks/table/data.ts';

const MAIN = fileURLToPath(new URL('../src/main.ts', import.meta.url));
const TRAINING = ['--file', 'flats.csv', '--epochs', '8', '--lr', '0.02', '--dropout', '0', '--out', 'run'];

function run(cwd: string, ...args: string[]): { stdout: string; stderr: string; status: number | null } {
  return spawnSync(process.execPath, [...packageFlags, MAIN, 'table', ...args], { cwd, encoding: 'utf8' });
}

/** A folder with 200 flats. The price follows from the size and the city, the kind from the size. Two have neither. */
function flats(): string {
  const rows = Array.from({ length: 200 }, (_, i) => {
    const size = 20.5 + ((i * 37) % 100);
    const price = 1000 * size + (i % 2) * 50_000;
    return `f${i};${String(size).replace('.', ',')};${i % 2 ? 'Zürich' : 'Graz'};${price};${size > 70 ? '=big' : 'small'}`;
  });
  const dir = scratchDir();
  const lines = ['Flats;;;;', 'id;size;city;price;kind', 'a;50;Graz;;', 'b;60;Graz;NA;NA', ...rows];
  writeFileSync(join(dir, 'flats.csv'), lines.join('\r\n'));
  return dir;
}

const summaryOf = (dir: string) => JSON.parse(readFileSync(join(dir, 'run/summary.json'), 'utf8'));

test('it trains on the JavaScript backend, and says so', () => {
  const dir = flats();
  const training = run(dir, ...TRAINING, '--target', 'price', '--types', 'kind=ignore', '--device', 'js');
  expect(training.status, training.stderr).toBe(0);
  expect(summaryOf(dir)).toMatchObject({ backend: 'cpu', compiled: false });
  expect(summaryOf(dir).metrics['test/r2']).toBeGreaterThan(0.95);
});

test("a regression is scored, and predicts, in the target's own units", { timeout: 120_000 }, async () => {
  const dir = flats();
  const training = run(dir, ...TRAINING, '--target', 'price', '--types', 'kind=ignore');
  expect(training.status, training.stderr).toBe(0);
  expect(training.stdout).toMatch(/id +left out +identifiers/);
  expect(training.stdout).toContain('Rows left out for having no "price": 2 (line 3, 4).');
  const { samples, metrics } = summaryOf(dir);
  expect(samples).toEqual({ train: 160, val: 20, test: 20 });
  expect(metrics['test/r2']).toBeGreaterThan(0.95);
  // The loss is the mean squared error of the price once it is divided by its spread in the training rows.
  const table = await readTable(join(dir, 'flats.csv'));
  const prices = Array.from(splitTable(table, { target: 'price' }).rows.train, (row) => table.numbers('price')[row]);
  const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const spread = Math.sqrt(meanOf(prices.map((price) => (price - meanOf(prices)) ** 2)));
  expect(metrics['test/rmse'] / Math.sqrt(metrics['test/loss']) / spread).toBeCloseTo(1, 4);

  writeFileSync(join(dir, 'new.csv'), 'City,size\nZÜRICH,50\nGraz,100\nLinz,\n');
  const { stdout, stderr } = run(dir, 'predict', '--run', 'run', '--file', 'new.csv');
  const [header, ...rows] = stdout.trim().split('\n');
  expect(header, stderr).toBe('City,size,predicted price');
  const predicted = rows.map((row) => Number(row.split(',')[2]));
  expect(predicted.map(Number.isFinite)).toEqual([true, true, true]);
  for (const price of predicted.slice(0, 2)) expect(Math.abs(price - 100_000)).toBeLessThan(10_000);
  expect(stderr).toContain('not seen in training ("Linz") in 1 row, first on line 4');
});

test('a classification predicts labels into a file that is safe in a spreadsheet', { timeout: 120_000 }, async () => {
  const dir = flats();
  const training = run(dir, ...TRAINING, '--target', 'kind', '--types', 'price=ignore');
  expect(training.status, training.stderr).toBe(0);
  expect(summaryOf(dir).metrics['test/accuracy']).toBeGreaterThanOrEqual(0.9);

  writeFileSync(join(dir, 'new.csv'), 'size,memo,city\n25,@SUM(A1),Graz\n115,-5,Graz\n');
  const prediction = run(dir, 'predict', '--run', 'run', '--file', 'new.csv', '--output', 'out.csv');
  expect(prediction.status, prediction.stderr).toBe(0);
  const output = await readTable(join(dir, 'out.csv'), { keepCells: true, types: { memo: 'ignore' } });
  expect([0, 1].map((row) => output.cells(row).slice(0, 4))).toEqual([
    ['25', "'@SUM(A1)", 'Graz', 'small'],
    ['115', '-5', 'Graz', "'=big"],
  ]);
  expect(Math.min(...output.numbers('probability'))).toBeGreaterThan(0.9);
});

test('prediction remembers that the file had no header, and refuses columns that have moved', () => {
  const dir = scratchDir();
  const rows = Array.from(
    { length: 100 },
    (_, i) => `${`${i + 0.5}`.padStart(6)}  ${i < 50 ? 'low ' : 'high'}  ${i % 7}`,
  );
  writeFileSync(join(dir, 'flats.csv'), rows.join('\n'));
  const training = run(dir, ...TRAINING, '--header', 'false', '--target', 'column 2', '--types', 'column 3=ignore');
  expect(training.status, training.stderr).toBe(0);
  const predict = (text) => {
    writeFileSync(join(dir, 'new.data'), text);
    return run(dir, 'predict', '--run', 'run', '--file', 'new.data');
  };
  expect(predict(' 2.5  ?  1\n97.5  ?  1\n').stdout).toMatch(/\n2.5,\?,1,low,.*\n97.5,\?,1,high,/);
  expect(predict('column 1\n97.5\n').stdout).toMatch(/\n97.5,high,/);
  expect(predict(' 2.5  1\n97.5  1\n').stderr).toContain('has 2 columns, but the training file had 3');
});

test('flags override the task and the types, and wrong ones say what is right', async () => {
  const file = join(flats(), 'flats.csv');
  const setUp = async (...args: string[]): Promise<TableData> => {
    const data = TableData.fromArgs(['--file', file, ...args]);
    await data.setup();
    return data;
  };
  const { encoder } = await setUp('--target', 'size', '--as', 'classification', '--types', 'city=ignore,kind=ignore');
  expect([encoder.task, encoder.featureNames]).toEqual(['classification', ['price', 'price missing']]);
  await expect(setUp('--target', 'cost')).rejects.toThrow('Its columns are: "id", "size", "city", "price", "kind".');
  await expect(setUp('--target', 'kind', '--types', 'size=float')).rejects.toThrow(/must be COLUMN=number/);
  await expect(setUp('--target', 'kind', '--skip-lines', '2-4')).rejects.toThrow(/"2-4" is not a line number/);
});
