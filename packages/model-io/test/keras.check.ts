import { join } from 'node:path';
import { saveModel, useRuntime } from '@x/tfjs-backend';
import { describe, expect, it } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { exportOnnx, loadModel } from '../src/index.ts';
import { expectSameInPython, oracle } from './onnx/oracle/oracle.ts';
import {
  errorOf,
  expectAsRecorded,
  expectToTrainCompiled,
  readRecord,
} from '../../tfjs-backend/test/keras-files/recorded.ts';

/** oracle/cases.py has more of keras.applications, which this variable can name. */
const NAMES = (process.env.X_TRAIN_TEST_KERAS ?? 'MobileNetV3 ResNet50 Xception').split(' ').filter(Boolean);
const VARIANTS =
  'trained by_names frozen_base pair_masks masking functions scales precisions channels_first volumes fixed_scales stateful corners einsums grouped_queries augmentations'.split(
    ' ',
  );

const dir = scratchDir();
await oracle(
  join(import.meta.dirname, '../../tfjs-backend/test/keras-files/oracle/write.py'),
  dir,
  ...NAMES,
  ...VARIANTS,
  'python_code',
  'lora',
);
const { tf } = await useRuntime({ device: 'cpu' });

describe.each(NAMES)("Keras's %s", (name) => {
  it.each(['keras', 'h5'])('predicts the same from its .%s file, and trains compiled', async (ending) => {
    const [model, record] = [await loadModel(join(dir, `${name}.${ending}`)), readRecord(join(dir, name))];
    expectAsRecorded(model, record);
    // Or the comparison would hold for a model that ignores its input.
    expect(errorOf(model, { ...record, outputs: record.outputs.map((y) => y.toReversed()) })).toBeGreaterThan(1e-3);
    await expectToTrainCompiled(model, record, 1e-4);
    model.dispose();
  });
});

it('all those are exported, and predict as Keras does in ONNX Runtime, also for one sample', async () => {
  const jobs = [];
  for (const name of [...NAMES, ...VARIANTS.filter((variant) => variant !== 'stateful')]) {
    const [model, record] = [await loadModel(join(dir, `${name}.keras`)), readRecord(join(dir, name))];
    const file = join(dir, `${name}.onnx`);
    const { inputs, outputs } = await exportOnnx(model, file, { example: record.inputs.map((x) => tf.tensor(x)) });
    const named = (ports, lists, rows) =>
      Object.fromEntries(
        ports.map(({ name }, place) => {
          const tensor = tf.tensor(lists[place].slice(0, rows));
          return [name, { data: tensor.dataSync(), shape: tensor.shape }];
        }),
      );
    const batchOf = (rows) => ({ x: named(inputs, record.inputs, rows), y: named(outputs, record.outputs, rows) });
    jobs.push({ file, batches: [batchOf(Infinity), batchOf(1)] });
    model.dispose();
  }
  await expectSameInPython(jobs);
});

it.each(['corners', 'einsums', 'grouped_queries', 'augmentations'])(
  '%s is saved, and trains compiled',
  async (name) => {
    const [record, folder] = [readRecord(join(dir, name)), scratchDir()];
    await saveModel(await loadModel(join(dir, `${name}.keras`)), folder);
    const model = await loadModel(folder);
    expectAsRecorded(model, record);
    if (record.inTraining) {
      const y = model.apply(tf.tensor(record.inputs[0]), { training: true });
      expect(y.sub(record.inTraining).abs().max().arraySync()).toBeLessThan(1e-4);
    }
    await expectToTrainCompiled(model, record, 0.01);
  },
);

it('a .keras file with LoRA predicts the same, and an .h5 file is refused with the cure', async () => {
  expect(errorOf(await loadModel(join(dir, 'lora.keras')), readRecord(join(dir, 'lora')))).toBeLessThan(1e-4);
  await expect(loadModel(join(dir, 'lora.h5'))).rejects.toThrow('which merges them');
});

describe.each(['keras', 'h5'])('an .%s file', (ending) => {
  it.each(VARIANTS.filter((name) => ending === 'keras' || name !== 'augmentations'))(
    'of the kind %s predicts the same',
    async (name) => {
      expectAsRecorded(await loadModel(join(dir, `${name}.${ending}`)), readRecord(join(dir, name)));
    },
  );

  it("with Python code in it takes the user's layers", async () => {
    class Block extends tf.layers.Layer {
      static className = 'Block';
      innerDense = tf.layers.dense({ units: 3 });
      build(shape) {
        this.innerDense.build(shape);
        this.shift = this.addWeight('shift', [3], 'float32', tf.initializers.zeros());
      }
      call = ([x]) => tf.add(this.innerDense.apply(x), this.shift.read());
    }
    class Arctan extends tf.layers.Layer {
      static className = 'Arctan';
      call = ([x]) => tf.atan(x);
    }
    const file = join(dir, `python_code.${ending}`);
    await expect(loadModel(file)).rejects.toThrow('the Lambda "lambda", the class "Block", the operation "Arctan"');
    const layers = {
      Lambda: () => tf.layers.rescaling({ scale: 2 }),
      Block: () => new Block(),
      Arctan: () => new Arctan(),
    };
    expectAsRecorded(await loadModel(file, { layers }), readRecord(join(dir, 'python_code')));
  });
});
