import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { hasTensorFlow, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { cpuQuota } from '../src/runtime/cpu-quota.ts';
import { compile, loadModel, saveModel, useRuntime, withRandomStep } from '../src/index.ts';
import { expectClose, wave, weightsOf } from './support.ts';

const run = (code, variables = {}) =>
  execFileSync(process.execPath, [...process.execArgv, '--input-type=module', '-e', code], {
    cwd: new URL('..', import.meta.url),
    env: { ...process.env, ...variables },
    timeout: 100_000,
    encoding: 'utf8',
    stdio: 'pipe',
  });

test('auto says in one line what it chose', async () => {
  const log = vi.fn();
  expect(await useRuntime({ log })).toMatchObject({ executor: 'cpu', device: 'cpu', seed: 0 });
  expect(log.mock.calls).toEqual([[expect.stringMatching(/^Using the .*kernels.*, \d+ threads?\./)]]);
});

test('training on the CPU loads no other executor, and in WebAssembly its threads let the process end', () => {
  const code = `
    const { registerHooks } = await import('node:module');
    const loaded = new Set();
    registerHooks({ load: (url, context, next) => (loaded.add(/executor-\\w+|onnxruntime/.exec(url)?.[0]), next(url, context)) });
    const { compile, useRuntime } = await import('./src/index.ts');
    const { tf, provider } = await useRuntime({ threads: 2, log: console.log });
    const square = compile((x) => x.matMul(x).mean(), { strict: true });
    console.log(provider, square(tf.ones([300, 300])).arraySync() | 0, [...loaded].join(''));
  `;
  expect(run(code, { X_TRAIN_KERNELS: 'wasm' })).toBe(
    'Using the kernels in WebAssembly, 2 threads.\nwasm 300 executor-cpu\n',
  );
});

test.skipIf(!hasTensorFlow())('X_TRAIN_KERNELS=none gives way to libtensorflow, which says what a GPU needs', () => {
  const code = `
    const { useRuntime } = await import('./src/index.ts');
    console.log((await useRuntime({ device: 'cpu' })).executor);
    await useRuntime({ device: 'gpu', executor: 'tensorflow' }).catch((error) => console.log(error.message));
  `;
  expect(run(code, { X_TRAIN_KERNELS: 'none' })).toMatch(/^tensorflow\n.*(NVIDIA|CUDA)/);
});

test.each(['avx2', 'wasm'].slice(process.arch === 'x64' ? 0 : 1))(
  'two worker threads train at once on %s, to the bits of one alone',
  (kernels) => {
    const inWorker = `import('./src/index.ts').then(async ({ compile, useRuntime }) => {
    const { tf } = await useRuntime({ device: 'cpu', threads: 2 });
    const w = tf.variable(tf.randomNormal([96, 96]));
    const step = compile(() => w.assign(w.matMul(w).sin()));
    for (let i = 0; i < 1500; i++) step();
    require('node:worker_threads').parentPort.postMessage(w.sum().arraySync());
  })`;
    const code = `
    const [{ Worker }, { once }] = await Promise.all([import('node:worker_threads'), import('node:events')]);
    const train = () => once(new Worker(${JSON.stringify(inWorker)}, { eval: true, execArgv: ['--conditions=@x/source'] }), 'message');
    console.log(JSON.stringify([await train(), ...(await Promise.all([train(), train()]))].flat()));
  `;
    const [alone, ...together] = JSON.parse(run(code, { X_TRAIN_KERNELS: kernels }));
    expect(together).toEqual([alone, alone]);
    expect(Math.abs(alone)).toBeGreaterThan(0);
  },
);

test('eager ops run on the kernels, give what JavaScript gives, and leave no tensor', async () => {
  const predict = async (device) => {
    const { tf } = await useRuntime({ device });
    const { conv2d, maxPooling2d, reshape, gru } = tf.layers;
    const first = conv2d({ inputShape: [12, 12, 3], filters: 8, kernelSize: 3, padding: 'same', dilationRate: 2 });
    const model = tf.sequential({
      layers: [first, maxPooling2d({}), reshape({ targetShape: [6, 48] }), gru({ units: 8 })],
    });
    const [{ data, shape }, before] = [wave([16, 12, 12, 3]), tf.memory().numTensors];
    const output = tf.tidy(() => model.predict(tf.tensor(data, shape)).dataSync());
    expect(tf.memory().numTensors).toBe(before);
    return output;
  };
  expectClose(await predict('js'), await predict('cpu'), 1e-4);

  // Only JavaScript adds in doubles.
  const { tf } = await useRuntime({ device: 'cpu' });
  const row = new Float32Array(4096)
    .fill(1)
    .fill(2 ** 30, 0, 1)
    .fill(-(2 ** 30), -1);
  expect(tf.matMul(tf.tensor(row, [1, 4096]), tf.ones([4096, 2])).dataSync()[0]).not.toBe(4094);
});

test("an eager op's array is used again only if nobody has seen it", async () => {
  const { tf } = await useRuntime({ device: 'cpu' });
  const x = tf.fill([100, 100], 2);
  const kept = tf.tidy(() => {
    const [read, sliced, awaited] = [x.add(1), x.add(2), x.add(3)];
    const variable = tf.variable(x.add(4));
    return { read: read.dataSync(), slice: tf.keep(sliced.slice([0, 0], [1, 100])), awaited: awaited.data(), variable };
  });
  for (let turn = 0; turn < 5; turn++) tf.tidy(() => void [0, 1, 2, 3, 4].map(() => x.mul(50)));
  const values = [kept.read, kept.slice.dataSync(), await kept.awaited, kept.variable.dataSync()];
  expect(values.map((each) => [...new Set(each)])).toEqual([[3], [4], [5], [6]]);
});

test('sums over many rows or long ones stay accurate, and huge numbers have an asinh', async () => {
  const { tf } = await useRuntime({ device: 'cpu' });
  const x = tf.fill([5e6, 2], 0.1);
  for (const mean of [
    x.mean(0),
    x.reshape([2, 5e6]).mean(1),
    x.reshape([2, 2.5e6, 2]).mean(1),
    x.mean(),
    x.cumsum(0).max().div(5e6),
  ])
    expectClose(mean.dataSync(), Array(mean.size).fill(0.1), 2e-6);
  expectClose(compile((huge) => tf.asinh(huge))(tf.tensor([1e20, -1e30])).dataSync(), [1e20, -1e30].map(Math.asinh));
});

test.each([
  [
    {
      'proc/self/cgroup': '0::/a/b\n',
      'sys/fs/cgroup/a/cpu.max': '250000 100000\n',
      'sys/fs/cgroup/a/b/cpu.max': 'max 100000\n',
    },
    2.5,
  ],
  [{ 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': '100000 100000\n' }, 1],
  [
    {
      'proc/self/cgroup': '5:cpuset:/x\n4:cpu,cpuacct:/docker/1\n',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': '400000\n',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': '100000\n',
    },
    4,
  ],
  [{ 'proc/self/cgroup': '4:cpu:/\n', 'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '-1\n' }, Infinity],
  [{}, Infinity],
])("a container's CPU quota is read from %j", (files, cores) => {
  const root = scratchDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  expect(cpuQuota(root)).toBe(cores);
});

test.each([
  [{ device: 'tpu' }, /device must be one of auto, gpu, cpu, js/],
  [{ seed: 0.5 }, /seed/],
  [{ threads: 0 }, /threads/],
  [{ threads: 999 }, /from 1 to 256/],
  [{ executor: 'cpu', device: 'gpu' }, /cannot use a GPU/],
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

test.each(['cpu', ...(hasTensorFlow() ? ['tensorflow'] : [])])(
  'on %s, signals during products are heard and corrupt nothing, and children get theirs',
  (executor) => {
    const output = run(`
    const { spawn } = await import('node:child_process');
    const { once } = await import('node:events');
    const { useRuntime } = await import('./src/index.ts');
    const { tf } = await useRuntime({ device: 'cpu', executor: '${executor}', threads: 1 });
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
  },
);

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
