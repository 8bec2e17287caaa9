import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { describe, expect, it, vi } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { loadModel, useRuntime } from '../../src/index.ts';
import { buildModel } from '../../src/keras/build-model.ts';
import { ARCHIVE_FILES, readArchive } from '../../src/keras/formats/archive.ts';
import { readLegacy } from '../../src/keras/formats/legacy.ts';
import { unzip } from '../../src/keras/formats/unzip.ts';
import { bytesOf, fixture } from './fixtures.ts';
import { errorOf, readRecord } from './recorded.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
vi.spyOn(console, 'warn').mockImplementation(() => {});

const dense = (more = {}) => ['Dense', { name: 'a', units: 1, use_bias: false, ...more }];

/** A conversion with two inputs and these layers, whose one weight is [2, 3]. */
function conversion(layers, { paths = ['w.bin'], name = 'a/kernel', shape = [2, 1], input = [null, 2] } = {}) {
  const dir = scratchDir();
  const described = [['InputLayer', { name: 'in', batch_input_shape: input }], ...layers].map(
    ([class_name, config]) => ({ class_name, config }),
  );
  const modelTopology = {
    keras_version: '2.15.0',
    model_config: { class_name: 'Sequential', config: { name: 'net', layers: described } },
  };
  const weightsManifest = [{ paths, weights: [{ name, shape, dtype: 'float32' }] }];
  writeFileSync(join(dir, 'model.json'), JSON.stringify({ modelTopology, weightsManifest }));
  writeFileSync(join(dir, 'w.bin'), Float32Array.of(2, 3));
  return dir;
}

const fileWith = (content, name = 'model.json') => {
  const path = join(scratchDir(), name);
  writeFileSync(path, content);
  return path;
};

describe('loadModel', () => {
  it.each([
    ['model.safetensors', 'Open it with loadPretrained'],
    ['adapter_config.json', 'call loadAdapter'],
    ['model.onnx', 'with importOnnx'],
    ['best.keras', 'best.keras.'],
    ['step-5.safetensors', 'weights and no model'],
    ['notes.txt', 'It holds notes.txt'],
  ])('says what a folder with %s is', (name, message) =>
    expect(loadModel(join(fileWith('{}', name), '..'))).rejects.toThrow(message),
  );

  it.each([
    ['an unknown option', () => conversion([dense({ sparsity: 4 })]), /"a" \(Dense\).*option sparsity is 4/],
    [
      'an option that it lacks',
      () => conversion([dense(), ['BatchNormalization', { name: 'b', renorm: true }]]),
      'option renorm is true',
    ],
    ['a quantized layer', () => conversion([dense({ dtype: 'int8_from_float32' })]), 'quantized'],
    ['an unknown activation', () => conversion([dense({ activation: 'mine' })]), /Unknown activation: mine/],
    [
      'Python code',
      () =>
        conversion([
          ['Lambda', { name: 'l' }],
          ['Mine', { name: 'm' }],
        ]),
      'the Lambda "l", the class "Mine"',
    ],
    ['more weights than the file has', () => conversion([dense({ units: 1e9 })]), "more than the file's 2 values"],
    ['a huge input', () => conversion([dense()], { input: [null, 2 ** 40] }), "The input's shape"],
    ['a missing weight', () => conversion([dense()], { name: 'b/kernel' }), 'no values for the weight "a/kernel"'],
    ['a spare weight', () => conversion([]), 'No layer takes its weights ["a/kernel"]'],
    ['another shape', () => conversion([dense()], { shape: [1, 2] }), 'its values have [1,2]'],
    ['weights that are cut short', () => conversion([dense()], { shape: [2, 1e12] }), 'cut short'],
    ['a path out of the folder', () => conversion([dense()], { paths: ['../w.bin'] }), 'not a file in its folder'],
    ['too many layers', () => conversion(Array(20_001).fill(['Identity', {}])), 'more than 20000 layers'],
    ['deep nesting', () => fileWith(`{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`), 'more than 100 levels'],
    ['a graph model', () => fileWith('{ "format": "graph-model" }'), 'It is a graph model'],
    ['an ONNX file', () => fileWith('\b\t', 'model.onnx'), 'importOnnx'],
    ['a pointer', () => fileWith('version https://git-lfs.github.com/spec/v1', 'a.h5'), 'Git LFS'],
    ['an empty folder', scratchDir, 'no such file, and no such folder with a model.json'],
    ['half an .h5 file', () => bytesOf('keras-3/nested.h5').subarray(0, 9000), 'cut short: it has 9000 of'],
    ['half a .keras file', () => bytesOf('keras-3/nested.keras').subarray(0, 9000), 'cut short or damaged'],
  ])('refuses %s, and leaves no tensor behind', async (_, make, message) => {
    const { numTensors } = tf.memory();
    await expect(loadModel(make())).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(numTensors);
  });

  it('follows no link out of the folder', async () => {
    const dir = conversion([dense()], { paths: ['link'] });
    symlinkSync(join(conversion([]), 'w.bin'), join(dir, 'link'));
    await expect(loadModel(dir)).rejects.toThrow('not a file in its folder');
  });

  it('takes a layer for a Lambda, by its name or class, and a class that is registered', async () => {
    class Negate extends tf.layers.Layer {
      static className = 'Negate';
      call = ([x]) => tf.neg(x);
    }
    tf.serialization.registerClass(Negate);
    const dir = conversion([['Lambda', { name: 'l', arguments: { by: 10 } }], dense(), ['Negate', { name: 'n' }]]);
    const scale = (config) => tf.layers.rescaling({ scale: config.arguments.by });
    for (const layers of [{ l: scale }, { Lambda: scale }]) {
      expect((await loadModel(dir, { layers })).predict(tf.ones([1, 2])).arraySync()).toEqual([[-50]]);
    }
    await expect(loadModel(dir, { layers: { l: scale, k: scale } })).rejects.toThrow('names ["k"]');
  });

  it('reads weights that the converter has stored as bytes', async () => {
    const dir = conversion([dense()]);
    const json = JSON.parse(readFileSync(join(dir, 'model.json'), 'utf8'));
    json.weightsManifest[0].weights[0].quantization = { dtype: 'uint8', min: -1, scale: 0.5 };
    writeFileSync(join(dir, 'model.json'), JSON.stringify(json));
    writeFileSync(join(dir, 'w.bin'), Uint8Array.of(1, 200));
    expect((await loadModel(dir)).getWeights()[0].arraySync()).toEqual([[-0.5], [99]]);
  });

  it('reads the arithmetic of early Keras 2', async () => {
    const dir = conversion([dense()]);
    const json = JSON.parse(readFileSync(join(dir, 'model.json'), 'utf8'));
    const minus = {
      class_name: 'TensorFlowOpLayer',
      config: { name: 'op', node_def: { op: 'Sub' }, constants: { 0: 1 } },
    };
    const layers = [...json.modelTopology.model_config.config.layers, minus].map((layer, place, all) => ({
      ...layer,
      inbound_nodes: place > 0 ? [[[all[place - 1].config.name, 0, 0, {}]]] : [],
    }));
    const config = { layers, input_layers: [['in', 0, 0]], output_layers: [['op', 0, 0]] };
    json.modelTopology.model_config = { class_name: 'Model', config };
    writeFileSync(join(dir, 'model.json'), JSON.stringify(json));
    expect((await loadModel(dir)).predict(tf.ones([1, 2])).arraySync()).toEqual([[-4]]);
  });

  it('keeps regularizers', async () => {
    const model = await loadModel(
      conversion([dense({ kernel_regularizer: { class_name: 'L2', config: { l2: 0.5 } } })]),
    );
    expect(tf.addN(model.calculateLosses()).arraySync()).toBe(6.5);
  });

  it('reads a compressed archive, and says what one lacks', async () => {
    const files = [...(await unzip(bytesOf('keras-3/nested.keras'), ARCHIVE_FILES))];
    async function zipped(entries) {
      const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
      for (const [name, bytes] of entries) await writer.add(name, new Uint8ArrayReader(bytes));
      return writer.close();
    }
    expect(errorOf(await loadModel(await zipped(files)), readRecord(fixture('keras-3/nested')))).toBeLessThan(1e-4);
    await expect(loadModel(await zipped(files.filter(([name]) => name !== 'config.json')))).rejects.toThrow(
      'It has no config.json',
    );
  });
});

describe('seeded mutations', () => {
  const ROUNDS = Number(process.env.X_TRAIN_TEST_MUTATIONS ?? 50);
  let state = 1;
  const below = (count) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);

  function mutated(original) {
    const bytes = original.slice();
    for (let count = 1 + below(6); count > 0; count--) {
      // Most of a file is zeros, which nothing reads.
      let place = below(bytes.length);
      while (place < bytes.length - 1 && original[place] === 0) place++;
      bytes.fill([0, 255, below(256)][below(3)], place, place + 1 + below(3));
    }
    return bytes;
  }

  it('of an HDF5 file give its arrays, or an error of the reader', () => {
    const original = bytesOf('keras-2/nested.h5');
    let refused = 0;
    for (let round = 0; round < 10 * ROUNDS; round++) {
      try {
        const values = readLegacy(mutated(original)).weights.reduce((sum, { read }) => sum + read().length, 0);
        expect(values).toBeLessThan(original.length);
      } catch (error) {
        expect(error.constructor, error.stack).toBe(Error);
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(ROUNDS);
  });

  it('of an archive never change what it holds', async () => {
    const original = bytesOf('keras-3/arithmetic.keras');
    const files = await unzip(original, ARCHIVE_FILES);
    for (let round = 0; round < ROUNDS; round++) {
      const found = await unzip(mutated(original), ARCHIVE_FILES).catch(
        (error) => (expect(error.message).toMatch(/^The zip archive/), []),
      );
      for (const [name, bytes] of found) expect(Buffer.compare(bytes, files.get(name))).toBe(0);
    }
  });

  it('of a configuration give a model, or an error that names a cause', async () => {
    const values = [
      null,
      -1,
      0,
      1.5,
      1e12,
      true,
      '',
      'constructor',
      [],
      {},
      [[]],
      ['dense', 9, 0],
      { class_name: 'Dense' },
    ];
    const places = (node) =>
      Object.entries(node).flatMap(([key, value]) => [
        [node, key],
        ...(value && typeof value === 'object' ? places(value) : []),
      ]);
    for (const name of ['keras-3/attention', 'keras-2/arithmetic', 'keras-3/nested']) {
      const file = readArchive(await unzip(bytesOf(`${name}.keras`), ARCHIVE_FILES));
      const all = places(file.config);
      for (let round = 0; round < ROUNDS; round++) {
        const [node, key] = all[below(all.length)];
        const kept = node[key];
        node[key] = values[below(values.length)];
        const { numTensors } = tf.memory();
        try {
          buildModel(file, {});
        } catch (error) {
          expect(error.message, `${key}: ${JSON.stringify(node[key])} ${error.stack}`).toMatch(
            /^(The|Its?|No layer) |is no /,
          );
          expect(tf.memory().numTensors).toBe(numTensors);
        }
        node[key] = kept;
      }
    }
  });
});
