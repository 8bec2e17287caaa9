import { join } from 'node:path';
import { compile, createTrainStep, SGD, useRuntime } from '@x/tfjs-backend';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { exportOnnx, importOnnx } from '../../src/index.ts';
import { expectSameInPython, gap, oracle, readTensors } from './oracle/oracle.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });

const BOTH = ['torchscript', 'dynamo'];
/** Each group is exported by a process of its own. */
const groups = [
  { bert: [...BOTH, 'opset14'], distilbert: BOTH, gpt2: BOTH, llama: [...BOTH, 'opset23'] },
  {
    resnet18: [...BOTH, 'unfolded', 'training'],
    convnext: BOTH,
    mobilenet_v3: BOTH,
    segmenter: BOTH,
    recurrent: ['torchscript'],
  },
];
// MODELS names a folder that export_models.py has filled.
const folder = process.env.MODELS ?? scratchDir();
const written = groups.map((group) => process.env.MODELS ?? oracle('export_models.py', folder, ...Object.keys(group)));
const exported = [];

const tensorsOf = (arrays) =>
  Object.fromEntries(
    Object.entries(arrays).map(([name, { data, shape, dtype }]) => [name, tf.tensor(data, shape, dtype)]),
  );
const lossOf = (model, x) => tf.mean(tf.sin(model.forward(x, { training: true })));

describe.each(
  groups.flatMap((group, place) =>
    Object.entries(group).flatMap(([name, variants]) => variants.map((variant) => [name, variant, place])),
  ),
)('%s from %s', (name, variant, group) => {
  let model, batches;

  test('predicts as PyTorch does, eagerly and compiled', async () => {
    await written[group];
    model = await importOnnx(join(folder, name, `${variant}.onnx`));
    batches = await Promise.all(['0', '1', '2'].map((place) => readTensors(join(folder, name, 'batches', place))));
    const compiled = compile(model.forward, { strict: true });
    batches.forEach(({ output, ...x }, place) => {
      const y = (place === 1 ? model.forward : compiled)(tensorsOf(x));
      expect(y.shape).toEqual(output.shape);
      expect(gap(y.dataSync(), output.data)).toBeLessThan(1e-4);
    });
    if (name.includes('bert')) expect(compiled.graphText).not.toMatch(/isNaN|pow/);
    compiled.dispose();
  });

  test('is exported', async () => {
    const file = join(folder, name, `${variant}-exported.onnx`);
    const { inputs } = await exportOnnx(model, file);
    const open = ({ shape, ...port }) => ({
      ...port,
      shape: shape.map((size) => (typeof size === 'number' ? size : 'any')),
    });
    expect(inputs.map(open)).toEqual(model.inputs.map(open));
    // ONNX Runtime takes PyTorch's RotaryEmbedding nodes for one sample only, in the first file too.
    const taken = batches.filter(({ output }) => variant !== 'opset23' || output.shape[0] === 1);
    exported.push({ file, batches: taken.map(({ output, ...x }) => ({ x, y: { output } })) });
  });

  test("trains PyTorch's parameters, under their names and with their gradients", async () => {
    const wanted = await readTensors(join(folder, name, variant, 'gradients'));
    const trained = Object.entries(model.variables).filter(([, { trainable }]) => trainable);
    // The embeddings are the last matrix too, and one exporter calls them so.
    const torchName = (key) => (key in wanted ? key : key.replace('lm_head', 'transformer.wte'));
    expect(trained.map(([key]) => torchName(key)).sort()).toEqual(Object.keys(wanted).sort());

    const x = await readTensors(join(folder, name, variant, 'x'));
    const differentiate = compile(
      (given) => tf.grads(() => lossOf(model, given))(trained.map(([, variable]) => variable)),
      { strict: true },
    );
    const gradients = differentiate(tensorsOf(x));
    const sizeOf = ({ data }) => data.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
    const largest = Math.max(...Object.values(wanted).map(sizeOf));
    trained.forEach(([key], place) => {
      const { data } = wanted[torchName(key)];
      // A key's bias, or one before a norm, has no gradient, so there rounding is measured against the others'.
      const floor = sizeOf({ data }) < 1e-10 * largest ? largest / 10 : 0;
      const forms = gradients[place].rank === 2 ? [gradients[place], gradients[place].transpose()] : [gradients[place]];
      expect.soft(Math.min(...forms.map((form) => gap(form.dataSync(), data, floor))), key).toBeLessThan(3e-4);
      tf.dispose(forms);
    });
    differentiate.dispose();
  });

  test('learns in a compiled step', () => {
    const { output: _, ...x } = batches[0];
    const step = createTrainStep({
      model,
      optimizer: new SGD({ lr: 1e-3 }),
      clipNorm: 1,
      objective: (batch) => lossOf(model, batch),
      compile: { strict: true },
    });
    const losses = [1, 2, 3].map((iteration) => step({ state: { iteration } }, x).loss);
    expect(losses[2]).toBeLessThan(losses[1]);
    expect(losses[1]).toBeLessThan(losses[0]);
    expect(step.isCompiled).toBe(true);
    step.dispose();
    model.dispose();
  });
});

test('every export passes onnx.checker, and predicts as PyTorch does in ONNX Runtime', () =>
  expectSameInPython(exported));
