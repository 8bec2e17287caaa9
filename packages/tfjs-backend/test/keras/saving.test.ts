import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { loadModel, saveModel, SGD, useRuntime, withRandomStep } from '../../src/index.ts';
import { valuesOf } from '../layers/reference.ts';
import { build, inputsOf, lossOf, recorded, setWeights } from './cases.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
const root = scratchDir();
const saved = [];

const predictions = (model, inputs) => [model.predict(inputs)].flat().map((y) => y.arraySync());

function trained(model, inputs) {
  const loss = () => lossOf([model.apply(inputs, { training: true })].flat());
  const value = withRandomStep(1, () =>
    model.trainableWeights.length > 0 ? new SGD({ lr: 0.1 }).minimize(loss, model) : loss(),
  );
  return { loss: value.arraySync(), weights: valuesOf(model) };
}

test.for(recorded.cases.map((each, index) => [each.name, each, index]))(
  '%s loads as it was saved',
  async ([name, description, index]) => {
    const { model, weights } = build(description);
    setWeights(weights);
    // Stock applies constraints when it loads. Only some cases keep the weights that would show that.
    for (const weight of description.initial ? weights : [])
      weight.write(weight.constraint?.apply(weight.read()) ?? weight.read());
    const dir = join(root, String(index));
    warn.mockClear();
    await saveModel(model, dir);
    const warnings = warn.mock.calls.flat();
    const loaded = await loadModel(dir);
    expect(loaded.toJSON(null, false)).toEqual(model.toJSON(null, false));
    tf.tidy(() => {
      const inputs = inputsOf(description).map((x) => x.slice(0, Math.min(4, x.shape[0])));
      const outputs = predictions(model, inputs);
      saved.push({ name, dir, inputs: inputs.map((x) => x.arraySync()), outputs, warnings });
      expect(predictions(loaded, inputs)).toEqual(outputs);
      expect(trained(loaded, inputs)).toEqual(trained(model, inputs));
    });
  },
);

test('saveModel warns of just those models that stock TensorFlow.js refuses, or predicts otherwise from', () => {
  const program = join(import.meta.dirname, 'fixtures/predict-in-stock.js');
  const inStock = JSON.parse(
    execFileSync(process.execPath, [program], { input: JSON.stringify(saved), stdio: 'pipe' }),
  );
  const agree = (a, b) =>
    Array.isArray(a)
      ? a.length === b?.length && a.every((item, i) => agree(item, b[i]))
      : typeof b === 'number' && Math.abs(a - b) < 1e-4 * (1 + Math.abs(a));
  const wrong = saved.flatMap(({ name, outputs, warnings }, index) =>
    agree(outputs, inStock[index]) === (warnings.length === 0) ? [] : `${name}: ${warnings[0] ?? 'no warning'}`,
  );
  expect(wrong, wrong.join(' | ')).toEqual([]);
  expect(saved).toHaveLength(recorded.cases.length);
});

test('the warning names the layer and the option, once', async () => {
  const layer = tf.layers.depthwiseConv2d({ name: 'wide', kernelSize: 2, dilationRate: 2, inputShape: [3, 3, 1] });
  const model = tf.sequential({ layers: [layer, tf.layers.flatten({ name: 'flat' })] });
  warn.mockClear();
  for (let time = 0; time < 2; time++) await saveModel(model, scratchDir());
  expect(warn.mock.calls).toEqual([[expect.stringContaining('because of layer wide (dilationRate). ')]]);
});
