import { spawnSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFlags, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { Characters } from '../src/tasks/text/data.ts';

const VERSE = 'café 🐈 naps\n';
const TEXT = VERSE.repeat(60);

function fileWith(contents) {
  const file = join(scratchDir(), 'text.txt');
  writeFileSync(file, contents);
  return file;
}

async function open(file) {
  const data = new Characters({ file, context: 8 });
  await data.setup();
  return data;
}

test('a character is a code point, and each target is the character that follows', async () => {
  const data = await open(fileWith(TEXT));
  expect(data.vocabulary.characters).toEqual([...'\n acfnpsé🐈']);
  const [{ x, y }] = await Array.fromAsync(data.trainDataloader());
  const [inputs, targets] = [x, y].map((part) => [...part.data.subarray(0, 8)]);
  expect(targets.slice(0, -1)).toEqual(inputs.slice(1));
  expect(TEXT).toContain(data.vocabulary.decode([inputs[0], ...targets]));
});

test('no character of the file is in two splits', async () => {
  const distinct = Array.from({ length: 400 }, (_, i) => String.fromCodePoint(0x4e00 + i));
  const data = await open(fileWith(distinct.join('')));
  const loaders = [data.trainDataloader(), data.valDataloader(), data.testDataloader()];
  const splits = await Promise.all(loaders.map((loader) => Array.fromAsync(loader)));
  const [train, val, held] = splits.map((batches) => batches.flatMap(({ x, y }) => [...x.data, ...y.data]));
  expect(Math.max(...train)).toBeLessThan(Math.min(...val));
  expect(Math.max(...val)).toBeLessThan(Math.min(...held));
});

test.each([
  ['a byte order mark and CRLF', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['CR', TEXT.replaceAll('\n', '\r')],
  ['separate accents', TEXT.normalize('NFD')],
])('a file with %s is the same text', async (_, contents) => {
  expect((await open(fileWith(contents))).stateDict()).toEqual((await open(fileWith(TEXT))).stateDict());
});

test.each([
  ['nothing', '', /too short: it has 0 characters/],
  ['one line', VERSE, /too short: it has 12 characters, and --context 8 needs 27/],
  ['one character', 'a'.repeat(100), /only repeats one character/],
  ['Latin-1', Buffer.from(TEXT, 'latin1'), /not UTF-8.*Save it as UTF-8/],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le'), /not UTF-8/],
  ['UTF-16 with no mark', Buffer.from('plain '.repeat(20), 'utf16le'), /not UTF-8/],
  [
    'too many characters',
    Array.from({ length: 20_001 }, (_, i) => String.fromCodePoint(0x20000 + i)).join(''),
    /limit/,
  ],
])('a file of %s is refused', (_, contents, message) => expect(open(fileWith(contents))).rejects.toThrow(message));

test('so are a missing file, a folder, a huge file, and another text on resume', async () => {
  await expect(open(join(scratchDir(), 'none'))).rejects.toThrow(/There is no file/);
  await expect(open(scratchDir())).rejects.toThrow(/is not a file/);
  const huge = fileWith('');
  truncateSync(huge, 101e6);
  await expect(open(huge)).rejects.toThrow(/limit of 100 MB/);
  const [saved, edited] = [await open(fileWith(TEXT)), await open(fileWith(`${TEXT}a`))];
  expect(() => edited.checkStateDict(saved.stateDict())).toThrow(/trained on another text/);
  expect(() => saved.vocabulary.encode('dog')).toThrow(/does not know "d"/);
});

test('the task learns a verse, prints a sample, and writes more from the run alone', () => {
  const [file, out] = [fileWith(TEXT), scratchDir()];
  const options = { encoding: 'utf8' } as const;
  function run(...args) {
    const main = join(import.meta.dirname, '../src/main.ts');
    const result = spawnSync(process.execPath, [...packageFlags, main, 'text', ...args], options);
    expect(result.status, result.stderr).toBe(0);
    return result.stdout;
  }
  const small = '--context 8 --width 16 --blocks 1 --epochs 12 --lr 0.03 --threads 1'.split(' ');
  const greedy = ['--temperature', '0.01', '--sample-length', '24'];

  expect(run('--file', file, '--out', out, ...small, ...greedy)).toContain(`Sample:\n${VERSE}${VERSE}`);
  const { compiled, metrics } = JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'));
  expect([compiled, metrics['test/accuracy'] > 0.9]).toEqual([true, true]);

  truncateSync(file);
  expect(run('predict', '--run', out, '--prompt', '🐈 n', ...greedy)).toBe(`🐈 naps\n${VERSE}café 🐈 n\n`);
});
