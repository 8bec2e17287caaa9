import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { loadModel, saveModel, useRuntime, withRandomStep } from '../src/index.ts';
import { weightsOf } from './support.ts';

const run = (code) =>
  execFileSync(process.execPath, [...process.execArgv, '--input-type=module', '-e', code], {
    cwd: new URL('..', import.meta.url),
    encoding: 'utf8',
    stdio: 'pipe',
  });

test('auto says in one line what it chose', async () => {
  const log = vi.fn();
  expect(await useRuntime({ log })).toMatchObject({ backend: 'tensorflow', seed: 0 });
  expect(log.mock.calls).toEqual([[expect.stringMatching(/^Using native TensorFlow 2\.\d+\.\d+ on the/)]]);
});

test('asking for a GPU that is not there names what is needed', async ({ skip }) => {
  if ((await useRuntime({ log() {} })).device === 'gpu') skip('this machine has a GPU');
  await expect(useRuntime({ device: 'gpu' })).rejects.toThrow(/NVIDIA|CUDA/);
});

test.each([
  [{ device: 'tpu' }, /device must be one of auto, gpu, cpu, js/],
  [{ seed: 0.5 }, /seed/],
  [{ threads: 0 }, /threads/],
  [{ threads: 999 }, /first call/],
])('%j is refused', (options, message) => expect(useRuntime(options)).rejects.toThrow(message));

test('importing changes nothing in tfjs, and a process can go from JavaScript to native', () => {
  const output = run(`
    const tf = (await import('@tensorflow/tfjs')).default;
    const look = () => [tf.randomNormal, tf.Variable.prototype.assign, tf.getGradient('Relu'), tf.findBackendFactory('tensorflow')];
    const before = look();
    const { compile, useRuntime } = await import('./src/index.ts');
    const untouched = look().every((value, index) => value === before[index]);
    await useRuntime({ device: 'js' });
    const w = tf.variable(tf.scalar(1));
    const { threads } = await useRuntime({ device: 'cpu', threads: 1 });
    const double = compile(() => w.assign(w.mul(2)), { strict: true });
    for (let i = 0; i < 10; i++) double();
    console.log(untouched, threads, w.arraySync());
  `);
  expect(output.trim()).toBe('true 1 1024');
});

test('signals that arrive during matrix products are heard and corrupt nothing, and children get theirs', () => {
  const output = run(`
    const { spawn } = await import('node:child_process');
    const { once } = await import('node:events');
    const { useRuntime } = await import('./src/index.ts');
    const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
    let [heard, wrong] = [0, 0];
    process.on('SIGTERM', () => heard++);
    const sender = spawn('sh', ['-c', 'while kill -TERM ' + process.pid + '; do sleep 0.001; done']);
    const [a, b] = [tf.ones([64, 784]), tf.ones([784, 256])];
    while (heard < 300) {
      wrong += tf.tidy(() => a.matMul(b).notEqual(784).any().dataSync()[0]);
      await new Promise(setImmediate);
    }
    sender.kill();
    console.log(wrong, (await once(sender, 'exit'))[1]);
  `);
  expect(output.trim()).toBe('0 SIGTERM');
});

describe.each(['cpu', 'js'])('on %s', (device) => {
  const build = async (seed) => {
    const { tf } = await useRuntime({ device, seed });
    const layers = ['glorotUniform', 'heNormal', 'orthogonal'].map((kernelInitializer) =>
      tf.layers.dense({ units: 3, inputShape: [3], kernelInitializer }),
    );
    return tf.sequential({ layers });
  };

  test('initial weights depend on the seed alone, and 0 is a seed', async () => {
    const [a, b, c] = [weightsOf(await build(0)), weightsOf(await build(0)), weightsOf(await build(1))];
    expect(a).toEqual(b);
    expect(a).not.toEqual(c);
  });

  test('draws depend on seed, step and place, which are not added together', async () => {
    const draws = async (seed, step) => {
      const { tf } = await useRuntime({ device, seed });
      return withRandomStep(step, () => [0, 1].map(() => String(tf.randomNormal([2]).dataSync())));
    };
    expect(await draws(0, 1)).toEqual(await draws(0, 1));
    expect(new Set([await draws(0, 1), await draws(1, 0), await draws(0, 2)].flat()).size).toBe(6);
  });

  test('a seeded dropout layer draws fresh masks, and an op with seed 0 repeats', async () => {
    const { tf } = await useRuntime({ device });
    const layer = tf.layers.dropout({ rate: 0.5, seed: 1 });
    const mask = (step) => withRandomStep(step, () => layer.apply(tf.ones([64]), { training: true }).arraySync());
    expect(mask(1)).toEqual(mask(1));
    expect(mask(1)).not.toEqual(mask(2));
    expect(tf.randomNormal([3], 0, 1, 'float32', 0).arraySync()).toEqual(
      tf.randomNormal([3], 0, 1, 'float32', 0).arraySync(),
    );
  });

  test('draws have the distribution asked for', async () => {
    const { tf } = await useRuntime({ device });
    const moments = (x) => Object.values(tf.moments(x.cast('float32'))).map((moment) => moment.arraySync());
    const near = (...values) => values.map((value) => expect.closeTo(value, 1));
    expect(moments(tf.randomNormal([50_000], 2, 0.5))).toEqual(near(2, 0.25));
    expect(moments(tf.randomUniformInt([50_000], -1, 2))).toEqual(near(0, 2 / 3));
    for (const rate of [0.1, 0.5])
      expect(moments(tf.dropout(tf.ones([50_001]), rate))).toEqual(near(1, rate / (1 - rate)));
  });

  test('a saved model loads again', async () => {
    const [model, dir] = [await build(0), scratchDir()];
    await saveModel(model, dir);
    expect(weightsOf(await loadModel(dir))).toEqual(weightsOf(model));
  });
});
