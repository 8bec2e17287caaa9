import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { findPlugin, XlaExecutor } from '../src/index.ts';
import { API_OFFSETS, ENUMS, FUNCTIONS, SPARE_WORDS, STRUCTS } from '../src/pjrt/api.ts';
import { openDevice } from '../src/pjrt/device.ts';
import { header, plugin, runModule } from './stand-in.ts';

afterEach(() => vi.unstubAllEnvs());

test.skipIf(!header)('our functions, fields, sizes and numbers are those of the header', () => {
  const args = Object.entries(FUNCTIONS).map(([name, [, fields]]) => [`${name}_Args`, fields]);
  const facts = [
    `offsetof(PJRT_Api, pjrt_api_version.major_version) == ${API_OFFSETS.major}`,
    `offsetof(PJRT_Api, pjrt_api_version.minor_version) == ${API_OFFSETS.minor}`,
    `sizeof(PJRT_NamedValue) == ${8 * (2 + STRUCTS.NamedValue.length)}`,
    ...Object.entries(ENUMS).map(([name, value]) => `PJRT_${name} == ${value}`),
    ...Object.entries(FUNCTIONS).map(
      ([name, [place]]) => `offsetof(PJRT_Api, PJRT_${name}) == ${API_OFFSETS.functions + 8 * place}`,
    ),
    ...[...args, ...Object.entries(STRUCTS)].flatMap(([name, fields]) => [
      `sizeof(PJRT_${name}) <= ${8 * (2 + fields.length + SPARE_WORDS)}`,
      ...fields.map((field, at) => `offsetof(PJRT_${name}, ${field}) == ${16 + 8 * at}`),
    ]),
  ];
  const input = [`#include "${header}"`, ...facts.map((fact) => `static_assert(${fact}, "${fact}");`)].join('\n');
  expect(spawnSync('g++', ['-fsyntax-only', '-x', 'c++', '-'], { input, encoding: 'utf8' })).toMatchObject({
    stderr: '',
    status: 0,
  });
});

const cache = fileURLToPath(new URL('../../../.cache', import.meta.url));
const cuda = join(cache, 'jax-cuda/lib/python3.12/site-packages/jax_plugins/xla_cuda12/xla_cuda_plugin.so');

describe.skipIf(!plugin || !(process.env.CI || existsSync(cuda)))('the real plug-in for CUDA', () => {
  // It is installed without its dependencies, and loads with those of the stand-in's JAX.
  const variables = { LD_LIBRARY_PATH: join(cache, 'jax/lib'), CUDA_VISIBLE_DEVICES: '', PLUGIN: cuda };

  test('takes our options, and says that there is no GPU', () => {
    const code = `
      import { XlaExecutor } from './src/index.ts';
      try { new XlaExecutor({ plugin: process.env.PLUGIN }); } catch (error) { console.log(error.message); }`;
    expect(runModule(code, variables)).toMatch(/^XLA's plug-in finds no GPU\. .*driver.*CUDA_VISIBLE_DEVICES is ''\.$/);
  });

  test('has each function in our place for it, and wants no longer a struct than ours', () => {
    const names = Object.keys(FUNCTIONS).filter((name) => !/^Error_(Destroy|Message)/.test(name));
    // Given a struct of no size, a function's error names the struct and the size that it expects.
    const code = `
      import { Api, bytesAt, invoke } from './src/pjrt/api.ts';
      const api = new Api(process.env.PLUGIN);
      for (const name of ${JSON.stringify(names)}) {
        const { message, message_size } = api.call('Error_Message', { error: invoke(api.addressOf(name), new BigUint64Array(64)) });
        console.log(String(bytesAt(message, message_size)).split('\\n')[0]);
      }`;
    const lines = runModule(code, variables).split('\n');
    names.forEach((name, at) => {
      const [, size] = new RegExp(`PJRT_${name}(?:_Args)? size: expected (\\d+)`, 'i').exec(lines[at]) ?? [];
      expect(Number(size), lines[at]).toBeLessThanOrEqual(8 * (2 + FUNCTIONS[name][1].length + SPARE_WORDS));
    });
  });
});

describe.skipIf(!plugin)('the stand-in', () => {
  const PAIR = { dtype: 'float32', shape: [2] };
  const DOUBLE = `func.func public @main(%x: tensor<2xf32> {tf.aliasing_output = 0 : i32}) -> (tensor<2xf32>) {
    %y = stablehlo.add %x, %x : tensor<2xf32>
    return %y : tensor<2xf32>
  }`;

  test('finishes a copy only when it is awaited, and refuses a buffer that was donated or freed', async () => {
    const { compileOptions } = await import('../src/pjrt/compile-options.ts');
    const device = openDevice(plugin);
    const [double, x] = [device.compile(DOUBLE, compileOptions(plugin)), device.upload(PAIR, Float32Array.of(1, 2))];
    const [[y], read] = [device.launch(double, [x], 1), new Float32Array(2)];
    device.download([y], [read], () => expect([...read]).toEqual([NaN, NaN]));
    expect([...read]).toEqual([2, 4]);
    expect(() => device.launch(double, [x], 1)).toThrow('has been donated');
    expect(() => device.download([x], [read])).toThrow('has been donated');
    device.free(y);
    expect(() => device.launch(double, [y], 1)).toThrow('has been freed');
    expect(() => device.free(y)).toThrow('has been freed');
  });
});

describe.skipIf(process.platform !== 'linux')('finding the plug-in', () => {
  function packagesWithPlugin() {
    const file = join(scratchDir(), 'jax_plugins/xla_cuda13/xla_cuda_plugin.so');
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, 'no library');
    return { file, folder: join(file, '../../..') };
  }

  test("takes X_TRAIN_PJRT, then Python's, then that of a folder", () => {
    const [ofPython, ofFolder] = [packagesWithPlugin(), packagesWithPlugin()];
    vi.stubEnv('X_TRAIN_PJRT', '/some/plugin.so').stubEnv('PYTHONPATH', ofPython.folder);
    expect(findPlugin([ofFolder.folder])).toBe('/some/plugin.so');
    vi.stubEnv('X_TRAIN_PJRT', '');
    expect(findPlugin([ofFolder.folder])).toBe(ofPython.file);
    vi.stubEnv('PATH', '');
    expect(findPlugin([scratchDir(), ofFolder.folder])).toBe(ofFolder.file);
    expect(findPlugin()).toBeUndefined();
  });

  test('a file that is none is refused by its name', () => {
    const { file } = packagesWithPlugin();
    expect(() => new XlaExecutor({ plugin: file })).toThrow(`${file} does not start`);
    expect(() => new XlaExecutor({ plugin: `${file}.1` })).toThrow(`${file}.1 does not exist`);
  });
});
