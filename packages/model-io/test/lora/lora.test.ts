import { join } from 'node:path';
import { Engine } from '@x/events';
import {
  createTrainStep,
  meanSquaredError,
  MultiHeadAttention,
  namedVariables,
  SGD,
  useRuntime,
  weightState,
} from '@x/tfjs-backend';
import { describe, expect, it, vi } from 'vitest';
import { loadSafetensors, loadWeights } from '../../../handlers/src/index.ts';
import { addLora } from '../../src/index.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
let seed = 0;
const random = (...shape) => tf.randomNormal(shape, 0, 0.5, 'float32', ++seed);
const gap = (a, b) => tf.max(tf.abs(tf.sub(a, b))).arraySync();
const ids = tf.tensor([0, 4, 4, 2, 1, 3], [2, 3], 'int32');
const square = tf.customGrad((w) => ({ value: tf.square(w), gradFunc: (dy) => tf.mul(dy, tf.mul(w, 2)) }));

/** The shape of a weight, the shape of an input, a use of the two, and whether it avoids the whole gradient. */
const uses = {
  product: [[5, 7], [3, 5], (x, w) => tf.matMul(x, w), true],
  'product of sequences': [[5, 7], [2, 3, 5], (x, w) => tf.matMul(x, w), true],
  'transposing product': [[7, 5], [3, 5], (x, w) => tf.matMul(x, w, false, true), true],
  'product with the transpose': [[7, 5], [3, 5], (x, w) => tf.matMul(x, tf.transpose(w)), true],
  'heads as a matrix': [[6, 2, 4], [3, 6], (x, w) => tf.matMul(x, tf.reshape(w, [6, 8])), true],
  'tied embedding': [[5, 7], [1], (_, w) => tf.matMul(tf.gather(w, ids), w, false, true), true],
  'another matrix of the same values': [[5, 7], [3, 7], (x, w) => tf.matMul(x, tf.reshape(w, [7, 5])), false],
  'weight on the left': [[5, 7], [7, 3], (x, w) => tf.matMul(w, x), false],
  'product with itself': [[5, 5], [1], (_, w) => tf.matMul(w, w), false],
  convolution: [[2, 2, 3, 4], [1, 3, 3, 3], (x, w) => tf.conv2d(x, w, 1, 'same'), false],
  concatenation: [[5, 7], [1, 7], (x, w) => tf.concat([x, w]), false],
  'custom gradient': [[5, 7], [3, 5], (x, w) => tf.matMul(x, square(w)), false],
};

describe('addLora', () => {
  it.each(Object.entries(uses))(
    'gives the values and gradients of W + sAB in a %s',
    (_, [shape, input, use, isCheap]) => {
      const [w, x] = [tf.variable(random(...shape)), random(...input)];
      const lora = addLora({ variables: { w }, forward: (x) => use(x, w) }, { match: /w/, rank: 2, alpha: 6 });
      expect(gap(lora.forward(x), use(x, w))).toBeLessThan(1e-6);
      const [a, b] = Object.values(lora.adapters);
      b.assign(random(...b.shape));
      const gradients = (y) => tf.variableGrads(() => tf.sum(tf.sin(y())), [a, b]);
      const expected = gradients(() => use(x, tf.keep(tf.add(w, tf.mul(tf.matMul(a, b), 3).reshape(shape)))));

      const sizes = [];
      const { runKernel } = tf.engine();
      const spy = vi.spyOn(tf.engine(), 'runKernel').mockImplementation(function (...args) {
        const output = runKernel.apply(this, args);
        if (this.state.gradientDepth === 0 && args[0] !== 'Reshape')
          sizes.push(...[output].flat().map(({ size }) => size));
        return output;
      });
      const got = gradients(() => lora.forward(x));
      spy.mockRestore();
      expect(gap(got.value, expected.value)).toBeLessThan(1e-4);
      for (const { name } of [a, b]) expect(gap(got.grads[name], expected.grads[name])).toBeLessThan(1e-4);
      expect(sizes.includes(w.size)).toBe(!isCheap);
    },
  );

  it('leaves the plain model plain within one loss, and leaks nothing', () => {
    const [w, x] = [tf.variable(random(4, 4)), random(2, 4)];
    const plain = (x) => tf.mul(tf.matMul(x, w), tf.sum(w));
    const lora = addLora({ variables: { w }, forward: plain }, { match: /w/, rank: 2 });
    const [a, b] = Object.values(lora.adapters);
    b.assign(random(2, 4));
    const byHand = (x, whole = tf.add(w, tf.matMul(a, b))) => tf.mul(tf.matMul(x, whole), tf.sum(whole));
    const gradient = (f) =>
      tf.tidy(
        () =>
          tf.variableGrads(() => tf.mean(tf.tanh(plain(x)).mul(f(x)).add(plain(x)).add(f(x)).add(plain(x))), [a]).grads[
            a.name
          ],
      );
    expect(gap(gradient(lora.forward), gradient(byHand))).toBeLessThan(1e-4);
    const { numTensors } = tf.memory();
    gradient(lora.forward).dispose();
    expect(tf.memory().numTensors).toBe(numTensors);
  });

  it('trains the adapters and the head alike, compiled or not, and merges them', async () => {
    const y = random(2, 3, 2);
    const results = [];
    for (const compile of [true, false]) {
      await useRuntime({ device: 'cpu', threads: 1 });
      const model = tf.sequential({
        layers: [
          tf.layers.embedding({
            name: 'embed',
            inputDim: 5,
            outputDim: 4,
            inputShape: [3],
            embeddingsInitializer: 'heNormal',
          }),
          new MultiHeadAttention({ name: 'attend', numHeads: 2 }),
          tf.layers.lstm({ name: 'lstm', units: 4, returnSequences: true }),
          tf.layers.dense({ name: 'inner', units: 4 }),
          tf.layers.dense({ name: 'head', units: 2 }),
        ],
      });
      const values = (weights) => [...namedVariables(weights)].map(([name, v]) => [name, String(v.dataSync())]);
      const lora = addLora(model, { match: /^(?!head)/, rank: 2, alsoTrain: /head/ });
      const before = new Map(values(lora));
      const step = createTrainStep({ model: lora, optimizer: new SGD({ lr: 0.5 }), loss: meanSquaredError(), compile });
      await new Engine(step).run(Array(4).fill({ x: ids, y }));
      expect(step.isCompiled).toBe(compile);
      for (const [name, now] of values(lora))
        expect([name, now !== before.get(name)]).toEqual([name, /lora_|head/.test(name)]);

      const adapted = lora.forward(ids);
      expect(gap(model.predict(ids), adapted)).toBeGreaterThan(1e-4);
      lora.merge();
      lora.merge();
      expect(gap(model.predict(ids), adapted)).toBeLessThan(1e-6);
      expect(gap(lora.forward(ids), adapted)).toBeLessThan(1e-6);
      results.push(adapted);
    }
    expect(gap(...results)).toBeLessThan(1e-5);
  });

  it('drops out only what the factors see, and only in training', () => {
    const w = tf.variable(tf.eye(50));
    const lora = addLora({ variables: { w }, forward: (x) => tf.matMul(x, w) }, { match: /w/, rank: 50, dropout: 0.5 });
    for (const factor of Object.values(lora.adapters)) factor.assign(tf.eye(50));
    const valuesIn = (training) => new Set(lora.forward(tf.ones([1, 50]), { training }).dataSync());
    expect([valuesIn(false), valuesIn(true)]).toEqual([new Set([2]), new Set([1, 3])]);
    const v = tf.variable(tf.eye(2));
    const summed = addLora({ variables: { v }, forward: (x) => tf.add(x, v) }, { match: /v/, dropout: 0.5 });
    expect(() => summed.forward(tf.eye(2), { training: true })).toThrow('is used by Add');
  });

  describe('its saved adapters', () => {
    const dense = (name, more) => tf.layers.dense({ name, units: 2, kernelInitializer: 'ones', ...more });
    const adapted = (options) =>
      addLora(tf.sequential({ layers: [dense('inner', { inputShape: [2] }), dense('head')] }), {
        ...{ match: /inner/, rank: 2, alpha: 8, alsoTrain: /head/ },
        ...options,
      });
    const x = tf.tensor([[1, 2]]);

    it('hold alpha and what was trained in full', () => {
      const [trained, fresh] = [adapted(), adapted()];
      for (const weight of namedVariables(trained).values())
        if (weight.trainable) weight.assign(random(...weight.shape));
      const state = weightState(trained.adapters).stateDict();
      loadWeights(weightState(fresh.adapters), state);
      expect(gap(fresh.forward(x), trained.forward(x))).toBe(0);
      expect(() => loadWeights(weightState(adapted({ alpha: 2 }).adapters), state)).toThrow('alpha is 8 but 2');
      expect(() => loadWeights(weightState(adapted({ alsoTrain: undefined }).adapters), state)).toThrow('head/kernel');
      const checkpoint = weightState(trained, { omitFrozen: true }).stateDict();
      expect(() => weightState(adapted({ alpha: 2 })).loadStateDict(checkpoint)).toThrow('alpha is 8 but 2');
    });

    it('open as the first release wrote them', async () => {
      const { tensors } = await loadSafetensors(join(import.meta.dirname, 'first-release.safetensors'));
      const [direct, checked] = [adapted(), adapted()];
      weightState(direct.adapters).loadStateDict(tensors);
      loadWeights(weightState(checked.adapters), tensors);
      for (const lora of [direct, checked]) expect(lora.forward(x).arraySync()).toEqual([[12.3125, 12.3125]]);
    });
  });

  it('refuses patterns that fit nothing or too much, and changes nothing then', () => {
    const model = tf.sequential({ layers: [tf.layers.dense({ name: 'only', units: 2, inputShape: [2] })] });
    expect(() => addLora(model, { match: /query/ })).toThrow(
      "fits none of the model's 1 matrices. The first are: only/kernel",
    );
    expect(() => addLora(model, { match: /only/, alsoTrain: /only/ })).toThrow('only/kernel fits both');
    expect(() => addLora(model, { match: /only/, rank: 0 })).toThrow('rank must be');
    expect(() => addLora(model, { match: /only/, rank: 5000 })).toThrow('from 1 to 4096');
    expect(model.trainableWeights).toHaveLength(2);
  });
});
