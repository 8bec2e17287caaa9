import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPretrained, loadSafetensors, toTensors, useRuntime } from '@x/train';
import { readImage } from '@x/train/images';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { toyFolder } from '../../../packages/pretrained/test/toy.ts';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { runExample, startExample } from './run-example.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const range = (length) => Array.from({ length }, (_, index) => index);

async function succeed(...args) {
  const { code, stdout, stderr } = await runExample(args);
  expect(code, stderr).toBe(0);
  return stdout;
}

test('chat teaches answers, reports what is cut, and resumes exactly', async () => {
  const [dir, base] = [scratchDir(), await toyFolder('llama')];
  const chats = range(100).map((index) => ({
    prompt: index % 2 ? 'cat?' : 'a dog?',
    completion: index % 2 ? 'meow' : 'woof',
  }));
  const file = join(dir, 'chats.jsonl');
  writeFileSync(
    file,
    [...chats, { prompt: 'long'.repeat(20), completion: 'gone' }].map((chat) => JSON.stringify(chat)).join('\n'),
  );
  const args = [
    'chat',
    '--base',
    base,
    '--file',
    file,
    '--lr',
    0.01,
    '--epochs',
    4,
    '--dropout',
    0.05,
    '--max-length',
    64,
    '--threads',
    1,
  ];
  const [whole, broken] = [join(dir, 'whole'), join(dir, 'broken')];
  expect(await succeed(...args, '--out', whole)).toMatch(/left out.*1 of 101.*line 101[^]*training: 95. Held out: 5/);
  expect(await succeed('chat', 'predict', '--run', whole, 'a dog?', 'cat?')).toBe('woof\nmeow\n');

  expect(readFileSync(join(whole, 'tables.json'), 'utf8')).toMatch(/"(meow|woof)"/);

  const { child, ended } = startExample([...args, '--out', broken, '--checkpoint-every', 5]);
  await vi.waitFor(() => expect(readdirSync(join(broken, 'checkpoints')).join()).toMatch(/safetensors(,|$)/), {
    timeout: 100_000,
    interval: 10,
  });
  child.kill('SIGKILL');
  expect((await ended).code).toBe('SIGKILL');
  await succeed(...args, '--out', broken, '--resume');
  const adapterOf = (out) => loadSafetensors(join(out, 'adapter', 'adapter_model.safetensors'));
  expect(await adapterOf(broken)).toEqual(await adapterOf(whole));
});

test('classify puts a classifier on a folder, and writes one', async () => {
  const [dir, base] = [scratchDir(), await toyFolder('bert', { hidden_dropout_prob: 0 })];
  const rows = range(60).map((index) => `${'.'.repeat(index % 3)}${index % 2 ? 'good,up' : 'BAD,down'}`);
  writeFileSync(join(dir, 'reviews.csv'), ['review,mood', ...rows].join('\n'));
  const out = join(dir, 'run');
  const data = ['--file', join(dir, 'reviews.csv'), '--text', 'review', '--target', 'mood'];
  expect(await succeed('classify', ...data, '--base', base, '--lr', 0.01, '--epochs', 10, '--out', out)).toContain(
    'test/accuracy: 1.0000',
  );
  expect(JSON.parse(readFileSync(join(out, 'model', 'config.json'), 'utf8'))).toMatchObject({
    architectures: ['BertForSequenceClassification'],
  });
  expect(await succeed('classify', 'predict', '--run', out, '.BAD', 'good')).toMatch(/\n\.BAD,down,.*\r?\ngood,up,/);
});

test("images follows a folder's preprocessor, so the saved model predicts the same alone", async () => {
  const [dir, base] = [scratchDir(), await toyFolder('vit')];
  for (const colour of ['blue', 'red']) {
    mkdirSync(join(dir, 'pictures', colour), { recursive: true });
    for (const index of range(10)) {
      const background = { r: colour === 'red' ? 200 : 20, g: 10 * index, b: colour === 'red' ? 20 : 200 };
      await sharp({ create: { width: 12, height: 12, channels: 3, background } }).toFile(
        join(dir, 'pictures', colour, `${index}.png`),
      );
    }
  }
  const [out, picture] = [join(dir, 'run'), join(dir, 'pictures', 'red', '3.png')];
  const flags = ['--base', base, '--unfreeze', 'layer.1', '--lr', 0.02, '--epochs', 10];
  expect(await succeed('images', '--data-dir', join(dir, 'pictures'), ...flags, '--out', out)).toContain(
    'test/accuracy: 1.0000',
  );
  const [, label, probability] = (await succeed('images', 'predict', '--run', out, picture))
    .trim()
    .split(/\r?\n/)[1]
    .split(',');

  const model = await loadPretrained(join(out, 'model'));
  const { pixel_values } = toTensors(model.preprocess(await readImage(picture)));
  const odds = tf.softmax(model.forward(pixel_values.expandDims())).dataSync();
  expect([label, Number(probability)]).toEqual(['red', expect.closeTo(odds[model.labels.indexOf('red')], 3)]);
});
