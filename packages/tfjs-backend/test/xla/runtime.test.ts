import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CpuExecutor } from '@x/executor-cpu';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findTool, scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { Adam, createTrainStep, crossEntropy, useRuntime } from '../../src/index.ts';
import { checkGpu } from '../../src/runtime/check-gpu.ts';
import { at, expectClose, labels, wave, weightsOf } from '../support.ts';

/** `npm run xla:cpu` sets these. CI runs the tests that need them in a step of its own. */
const standIn = process.env.PJRT_HEADER && process.env.X_TRAIN_PJRT;
const folder = fileURLToPath(new URL('../..', import.meta.url));

afterEach(() => vi.unstubAllEnvs());

test.each([
  [{ precision: 'float16' }, /precision must be one of float32, bfloat16, not float16/],
  [{ precision: 'bfloat16', executor: 'onnx' }, /'onnx' computes only in float32.*'xla'/],
  [{ precision: 'bfloat16', executor: 'tensorflow' }, /'tensorflow' computes only in float32/],
  [{ precision: 'bfloat16', device: 'js' }, /'js' computes only in float32/],
])('%j is refused', (options, message) => expect(useRuntime(options)).rejects.toThrow(message));

test.skipIf(process.platform !== 'linux')('without a plug-in, the error says where one comes from', async () => {
  vi.stubEnv('X_TRAIN_PJRT', '').stubEnv('PATH', '').stubEnv('X_TRAIN_HOME', scratchDir());
  await expect(useRuntime({ executor: 'xla' })).rejects.toThrow(/x-train-setup --cuda.*JAX.*X_TRAIN_PJRT/);
});

describe("a GPU's first check", async () => {
  const kernels = await CpuExecutor.start();
  const faulty = (spoilInput, spoilOutput = (output) => output) => ({
    store: (...args) => kernels.store(...args),
    prepare(graph) {
      const program = kernels.prepare(graph);
      return {
        run: (inputs, state) => program.run(inputs.map(spoilInput), state).map(spoilOutput),
        dispose: () => program.dispose(),
      };
    },
  });
  const toTf32 = (input) =>
    input instanceof Float32Array
      ? new Float32Array(new Int32Array(input.buffer).map((bits) => (bits + 0x1000) & ~0x1fff).buffer)
      : input;

  test('refuses one that rounds to TF32, unless it may round', async () => {
    await expect(checkGpu(faulty(toTf32), 'Card')).rejects.toThrow(/\(Card\) is refused.*matrix product gives/);
    await checkGpu(faulty(toTf32), 'Card', { roundsFactors: true });
  });

  test('refuses one with a single NaN', async () => {
    const card = faulty(
      (input) => input,
      (output, place) => (place === 3 ? output.with(-1, NaN) : output),
    );
    await expect(checkGpu(card, 'Card', { roundsFactors: true })).rejects.toThrow('its pooling gives NaN');
  });
});

describe.skipIf(!standIn)('on the stand-in', () => {
  test("device 'gpu' takes XLA, and says that this is no GPU", async () => {
    const log = vi.fn();
    expect(await useRuntime({ device: 'gpu', executor: 'auto', log })).toMatchObject({
      executor: 'xla',
      device: 'gpu',
      precision: 'float32',
    });
    expect(log.mock.calls).toEqual([[expect.stringContaining('a stand-in')]]);
  });

  async function train(runtimes) {
    const { tf } = await useRuntime({ device: 'cpu', executor: 'cpu' });
    const { layers } = tf;
    const model = tf.sequential({
      layers: [
        layers.conv2d({ inputShape: [12, 12, 3], filters: 8, kernelSize: 3, padding: 'same' }),
        layers.batchNormalization(),
        layers.averagePooling2d({ poolSize: 2 }),
        layers.reshape({ targetShape: [6, 48] }),
        layers.gru({ units: 8 }),
        layers.dropout({ rate: 0.3 }),
        layers.dense({ units: 4 }),
      ],
    });
    const optimizer = new Adam({ epsilon: 1e-3 });
    const step = createTrainStep({ model, optimizer, loss: crossEntropy(), compile: { strict: true }, clipNorm: 1 });
    for (const [turn, runtime] of runtimes.entries()) {
      await useRuntime({ ...runtime, log() {} });
      for (const i of [1, 2, 3]) step(at(3 * turn + i), { x: wave([4, 12, 12, 3], i), y: labels(4, 4, i) });
    }
    const weights = weightsOf(model);
    expect(() => step(at(99), { x: wave([4, 12, 12, 3]), y: labels(4, 9) })).toThrow(/label|class/i);
    expect(weightsOf(model)).toEqual(weights);
    return weights;
  }

  test('a model goes on training as on our kernels, and a bad label is an error that changes nothing', async () => {
    const [cpu, xla] = [{ executor: 'cpu' }, { executor: 'xla' }];
    const [expected, exact] = [await train([cpu, cpu]), await train([cpu, xla])];
    expectClose(exact, expected, 1e-4);
    const rounded = await train([cpu, { ...xla, precision: 'bfloat16' }]);
    expect(rounded).not.toEqual(exact);
    expectClose(rounded, expected, 2e-3);
  });

  const mpiexec = standIn && findTool('mpiexec');
  test.skipIf(!mpiexec)('each rank takes the GPU of its local rank', () => {
    const code =
      "const { useRuntime } = await import('./src/index.ts'); await useRuntime({ device: 'gpu', executor: 'xla' });";
    const STAND_IN_LOG = join(scratchDir(), 'log');
    execFileSync(mpiexec, ['-n', '2', process.execPath, ...process.execArgv, '--input-type=module', '-e', code], {
      ...{ cwd: folder, stdio: 'pipe' },
      env: { ...process.env, CUDA_VISIBLE_DEVICES: '5,3,7', STAND_IN_LOG },
    });
    expect(
      readFileSync(STAND_IN_LOG, 'utf8')
        .match(/device .*/g)
        .sort(),
    ).toEqual(['device 3', 'device 5']);
  });

  test('x-train-setup --cuda installs a wheel with pip, and then finds its plug-in', () => {
    const python = fileURLToPath(new URL('../../../../.cache/jax/bin', import.meta.url));
    const [wheels, content] = [scratchDir(), scratchDir()];
    const env = {
      ...process.env,
      PATH: python,
      X_TRAIN_PJRT: '',
      X_TRAIN_HOME: scratchDir(),
      PIP_NO_INDEX: '1',
      PIP_FIND_LINKS: wheels,
    };
    const setUp = (...flags) =>
      spawnSync(process.execPath, [...process.execArgv, 'src/setup/command.ts', '--cuda', ...flags], {
        cwd: folder,
        env,
        encoding: 'utf8',
      });
    expect(setUp()).toMatchObject({ status: 1, stderr: expect.stringContaining('pip failed') });
    expect(setUp('--check')).toMatchObject({ status: 1, stdout: expect.stringContaining('not installed') });

    const files = {
      'jax_plugins/xla_cuda12/xla_cuda_plugin.so': readFileSync(standIn),
      'jax_cuda12_plugin-0.10.2.dist-info/METADATA':
        'Metadata-Version: 2.1\nName: jax-cuda12-plugin\nVersion: 0.10.2\nProvides-Extra: with-cuda\n',
      'jax_cuda12_plugin-0.10.2.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\n',
      'jax_cuda12_plugin-0.10.2.dist-info/RECORD': '',
    };
    for (const [name, data] of Object.entries(files)) {
      mkdirSync(join(content, name, '..'), { recursive: true });
      writeFileSync(join(content, name), data);
    }
    const wheel = join(wheels, 'jax_cuda12_plugin-0.10.2-py3-none-any.whl');
    execFileSync('python3', ['-m', 'zipfile', '-c', wheel, 'jax_plugins', 'jax_cuda12_plugin-0.10.2.dist-info'], {
      cwd: content,
      env,
    });
    expect(setUp()).toMatchObject({ status: 0, stdout: expect.stringMatching(/XLA +ready on a stand-in/) });
  });
});
