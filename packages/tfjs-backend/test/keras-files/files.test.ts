import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { loadModel, saveModel, useRuntime } from '../../src/index.ts';
import { ARCHIVE_FILES } from '../../src/keras/formats/archive.ts';
import { unzip } from '../../src/keras/formats/unzip.ts';
import { readHdf5 } from '../../src/keras/hdf5/read-hdf5.ts';
import { bytesOf, fixture } from './fixtures.ts';
import { errorOf, expectAsRecorded, expectToTrainCompiled, readRecord } from './recorded.ts';

await useRuntime({ device: 'cpu', threads: 1 });
vi.spyOn(console, 'warn').mockImplementation(() => {});

/** Lays an .h5 file out as TensorFlow.js's converter does: its configuration, and each weight under its name. */
function convert(bytes) {
  const [root, dir] = [readHdf5(bytes), scratchDir()];
  const arrays = [...root.children.get('model_weights').children.values()].flatMap((layer) =>
    (layer.texts('weight_names') ?? []).map((name) => ({
      ...name.split('/').reduce((group, part) => group.children.get(part), layer).array,
      name: name.replace(/:0$/, ''),
    })),
  );
  const modelTopology = {
    keras_version: root.texts('keras_version')[0],
    model_config: JSON.parse(root.texts('model_config')[0]),
  };
  const weights = arrays.map(({ name, shape }) => ({ name, shape, dtype: 'float32' }));
  const data = Buffer.concat(arrays.map(({ read }) => Buffer.from(read().buffer)));
  writeFileSync(join(dir, 'a.bin'), data.subarray(0, 6));
  writeFileSync(join(dir, 'b.bin'), data.subarray(6));
  writeFileSync(
    join(dir, 'model.json'),
    JSON.stringify({ modelTopology, weightsManifest: [{ paths: ['a.bin', 'b.bin'], weights }] }),
  );
  return dir;
}

const CASES = ['pictures', 'sequences', 'attention', 'nested', 'arithmetic', 'others'];

describe.each([2, 3].flatMap((version) => CASES.map((name) => `keras-${version}/${name}`)))('%s', (name) => {
  const record = readRecord(fixture(name));

  it('predicts as Keras does, from each format', async () => {
    const sources = [bytesOf(`${name}.keras`), bytesOf(`${name}.h5`), convert(bytesOf(`${name}.h5`))];
    for (const source of sources) expectAsRecorded(await loadModel(source), record);
  });
});

it.each(CASES)('the model %s is saved as the same model, and trains compiled', async (name) => {
  const [model, dir] = [await loadModel(bytesOf(`keras-3/${name}.keras`)), scratchDir()];
  const record = readRecord(fixture(`keras-3/${name}`));
  await saveModel(model, dir);
  expectAsRecorded(await loadModel(join(dir, 'model.json')), record);
  await expectToTrainCompiled(model, record, 0.01);
});

it('reads a file by its path, whatever its ending, and an unpacked archive', async () => {
  const [dir, record] = [scratchDir(), readRecord(fixture('keras-3/nested'))];
  writeFileSync(join(dir, 'model.keras'), bytesOf('keras-3/nested.h5'));
  mkdirSync(join(dir, 'unpacked'));
  for (const [name, bytes] of await unzip(bytesOf('keras-3/nested.keras'), ARCHIVE_FILES))
    writeFileSync(join(dir, 'unpacked', name), bytes);
  for (const name of ['model.keras', 'unpacked'])
    expect(errorOf(await loadModel(join(dir, name)), record)).toBeLessThan(1e-4);
});
