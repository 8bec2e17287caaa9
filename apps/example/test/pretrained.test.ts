import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { exportOnnx, importOnnx, readCheckpoint, saveModel, useRuntime } from '@x/train';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { onBase } from '../src/tasks/images/base.ts';
import { SCALING } from '../src/tasks/images/data.ts';
import { pictureAdapter, PIXELS, scaleBeside, takesBytes } from '../src/tasks/images/pixels.ts';
import { finishRun, runExample } from './run-example.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const range = (length) => Array.from({ length }, (_, index) => index);
const savedNames = async (out) => Object.keys((await readCheckpoint(join(out, 'checkpoints'))).state.model);

const fixture = new URL(
  '../../../packages/tfjs-backend/test/keras-files/fixtures/keras-3/pictures.keras.gz',
  import.meta.url,
);
const kerasFile = join(scratchDir(), 'base.keras');
writeFileSync(kerasFile, gunzipSync(readFileSync(fixture)));

test('a Keras base loses its classifier', async () => {
  const { model } = await onBase(
    { tf, dims: [8, 8, 3], classes: ['a', 'b'], flags: { dropout: 0, pixels: 'unit' } },
    kerasFile,
  );
  expect(model.getLayer('base').outputNames).toEqual(['flatten']);
  expect(model.trainableWeights.map(({ originalName }) => originalName)).toEqual([
    'new_classifier/kernel',
    'new_classifier/bias',
  ]);
});

test('images --base trains a head on a Keras file, and writes the whole as ONNX', async () => {
  const dir = scratchDir();
  const pixels = range(40).flatMap((index) => Array(64).fill(index % 2 ? 250 : 0));
  writeFileSync(
    join(dir, 'train-images-idx3-ubyte'),
    Buffer.from([0, 0, 8, 3, 0, 0, 0, 40, 0, 0, 0, 8, 0, 0, 0, 8, ...pixels]),
  );
  writeFileSync(
    join(dir, 'train-labels-idx1-ubyte'),
    Buffer.from([0, 0, 8, 1, 0, 0, 0, 40, ...range(40).map((index) => index % 2)]),
  );

  const out = join(dir, 'run');
  const flags = [
    '--base',
    kerasFile,
    '--pixels',
    'signed',
    '--cut',
    'conv2d',
    '--unfreeze',
    'conv2d',
    '--lr',
    0.1,
    '--batch-size',
    8,
  ];
  const { summary } = await finishRun(out, ['images', '--data-dir', dir, ...flags]);
  expect(summary).toMatchObject({ compiled: true, metrics: { 'test/accuracy': 1 } });
  const whole = (await savedNames(out)).filter((name) => !name.endsWith('#hash'));
  expect(whole).toEqual(['conv2d/kernel', 'conv2d/bias', 'new_classifier/kernel', 'new_classifier/bias']);
  const shipped = await importOnnx(join(out, 'model.onnx'));
  expect(
    shipped
      .forward(tf.stack([-2, 1.92].map((value) => tf.fill([8, 8, 1], value))))
      .argMax(1)
      .arraySync(),
  ).toEqual([0, 1]);
});

test('an ONNX base loses its classifier, and gets its channels first', async () => {
  const file = join(scratchDir(), 'base.onnx');
  const variables = { conv: tf.variable(tf.ones([1, 1, 3, 5])), top: tf.variable(tf.ones([5, 9])) };
  const forward = (x) =>
    tf
      .conv2d(x.transpose([0, 2, 3, 1]), variables.conv, 1, 'same')
      .mean([1, 2])
      .matMul(variables.top);
  await exportOnnx({ variables, forward }, file, { example: tf.zeros([2, 3, 6, 6]), dynamic: 'batch' });
  const { model, example } = await onBase(
    { tf, dims: [8, 8, 3], classes: ['a', 'b'], flags: { dropout: 0, pixels: 'unit' } },
    file,
  );
  expect(Object.values(model.variables.base.variables).map(({ size, trainable }) => [size, trainable])).toEqual([
    [15, false],
  ]);
  expect(model.forward(example, { training: false }).shape).toEqual([2, 2]);
});

test.each([
  ['bytes', [255, 51, 0]],
  ['imagenet', [(1 - 0.485) / 0.229, (0.2 - 0.456) / 0.224, -0.406 / 0.225]],
  ['caffe', [-103.939, 51 - 116.779, 255 - 123.68]],
])('--pixels %s gives the base its own scale', (pixels, expected) => {
  const orange = tf.tensor([1, 0.2, 0], [1, 1, 1, 3]).sub(SCALING.mean).div(SCALING.std);
  const got = pictureAdapter(tf, [1, 1, 3], [null, null, 3], PIXELS[pixels]).predict(orange).dataSync();
  expect([...got]).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});

test('the scale of the pixels is read or asked for, never guessed', async () => {
  const problem = { tf, dims: [8, 8, 3], classes: ['a', 'b'], flags: { dropout: 0 } };
  const inputShape = [8, 8, 3];
  const starting = (layer) => tf.sequential({ layers: [layer] });
  expect(takesBytes(starting(tf.layers.rescaling({ scale: 1 / 127.5, offset: -1, inputShape })))).toBe(true);
  expect(takesBytes(starting(tf.layers.rescaling({ scale: 2, offset: -1, inputShape })))).toBe(false);

  const dir = scratchDir();
  const plain = starting(tf.layers.conv2d({ filters: 2, kernelSize: 1, inputShape }));
  await saveModel(plain, join(dir, 'plain'));
  await expect(onBase(problem, join(dir, 'plain'))).rejects.toThrow('add --pixels');
  const file = join(dir, 'onnx', 'model.onnx');
  await exportOnnx(plain, file);
  await expect(onBase(problem, file)).rejects.toThrow('add --pixels');
  writeFileSync(
    join(dir, 'preprocessor_config.json'),
    JSON.stringify({ image_mean: [0.5, 0.25, 0], image_std: [1, 1, 0.5] }),
  );
  expect(scaleBeside(file)).toEqual({ mean: [127.5, 63.75, 0], std: [255, 255, 127.5] });
  await onBase(problem, file);
});

test('classify tunes adapters on an encoder, and its merged model predicts', async () => {
  const dir = scratchDir();
  const words = ['[UNK]', '[PAD]', 'good', 'bad', 'a', 'film'];
  const model = {
    type: 'WordPiece',
    unk_token: '[UNK]',
    vocab: Object.fromEntries(words.map((word, id) => [word, id])),
  };
  const parts = { normalizer: null, pre_tokenizer: { type: 'BertPreTokenizer' }, post_processor: null, decoder: null };
  writeFileSync(join(dir, 'tokenizer.json'), JSON.stringify({ added_tokens: [], model, ...parts }));
  const rows = range(60).map((index) => `${'a '.repeat(index % 11)}${index % 2 ? 'good film,up' : 'bad film,down'}`);
  writeFileSync(join(dir, 'reviews.csv'), ['review,mood', ...rows, ',up'].join('\n'));
  const variables = {
    words: tf.variable(tf.eye(6, 8).mul(4)),
    query: tf.variable(tf.randomNormal([8, 8], 0, 0.5, 'float32', 1)),
  };
  const forward = ({ input_ids: ids }) => tf.matMul(tf.gather(variables.words, ids), variables.query);
  await exportOnnx({ variables, forward }, join(dir, 'encoder.onnx'), {
    example: { input_ids: tf.ones([2, 5], 'int32') },
  });

  const out = join(dir, 'run');
  const data = [
    '--file',
    join(dir, 'reviews.csv'),
    '--text',
    'review',
    '--target',
    'mood',
    '--base',
    join(dir, 'encoder.onnx'),
  ];
  const { summary, weights } = await finishRun(out, ['classify', ...data, '--lora', 2, '--lr', 0.05, '--epochs', 10]);
  expect(summary).toMatchObject({
    compiled: true,
    samples: { train: 48, val: 6, test: 6 },
    metrics: { 'test/accuracy': 1 },
  });
  expect(await savedNames(out)).toEqual(expect.arrayContaining(['encoder/query#hash', 'encoder/query/lora_a']));
  expect(weights['encoder/query'].data).not.toEqual(variables.query.dataSync());
  expect(statSync(join(out, 'tokenizer.json')).isFile()).toBe(true);
  const { stdout } = await runExample(['classify', 'predict', '--run', out, 'a bad film', 'good']);
  expect(stdout).toMatch(/^text,class,probability\r?\na bad film,down,.*\r?\ngood,up,/);
});
