import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { transformer } from '../../../../apps/example/src/tasks/text/transformer.ts';
import { samplesIn } from '../../../../tooling/docs-samples/test/find-samples.ts';
import { INPUTS } from '../../../../tooling/docs-samples/test/inputs.ts';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { exportOnnx } from '../../src/index.ts';
import { asArrays, exportCases, predict } from './export-cases.ts';
import { expectSameInPython } from './oracle/oracle.ts';
import { file, floats, graph, port, tokens } from './write-onnx.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const node = (args, cwd?) =>
  execFileSync(process.execPath, ['--conditions=@x/source', ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });

test('exports pass onnx.checker, and predict the same in ONNX Runtime at other sizes', async () => {
  const size = { vocabulary: 9, context: 6, width: 8, heads: 2, blocks: 2, dropout: 0.1 };
  const cases = {
    ...exportCases(tf),
    "the recipes' transformer": () => [transformer(tf, size), [], [1, 3].map((rows) => tokens(tf, rows, 6).ids)],
  };
  const [folder, jobs] = [scratchDir(), []];
  for (const [name, make] of Object.entries(cases)) {
    const [model, , batches, options] = await make();
    const exported = await exportOnnx(model, join(folder, `${name}.onnx`), options);
    jobs.push({
      file: join(folder, `${name}.onnx`),
      batches: batches.map((x) => asArrays(predict(tf, model, x, exported))),
    });
  }
  await expectSameInPython(jobs);
});

test("so do the models of the guides' programs, once trained", async () => {
  const jobs = [];
  for (const page of ['several-outputs', 'u-net', 'gan'].map((name) => `docs/guides/${name}.md`)) {
    const [{ code }] = samplesIn(page, readFileSync(path(`../../../../${page}`), 'utf8'));
    const folder = scratchDir();
    await INPUTS[page]?.(folder);
    mkdirSync(join(folder, 'node_modules/@x'), { recursive: true });
    symlinkSync(path('../../../train'), join(folder, 'node_modules/@x/train'), 'junction');
    writeFileSync(join(folder, 'recipe.mts'), code);
    node(['--import', new URL('fixtures/export-on-exit.ts', import.meta.url).href, 'recipe.mts'], folder);
    const found = JSON.parse(readFileSync(join(folder, 'jobs.json'), 'utf8'));
    expect(found.length, `models in ${page}`).toBeGreaterThan(0);
    jobs.push(...found);
  }
  expect(jobs.length).toBeGreaterThan(3);
  await expectSameInPython(jobs);
});

test('a file of 400 MB loads in under 3 times its size of memory', () => {
  const [width, layers] = [2000, 25];
  const { rawData } = floats('', [width, width], new Float32Array(width * width).fill(1 / width));
  const weights = Array.from({ length: layers }, (_, i) => ({
    name: `layer.${i}.weight`,
    dataType: 1,
    dims: [width, width],
    rawData,
  }));
  const nodes = weights.map(({ name }, i) => `x${i + 1} = MatMul x${i} ${name}`);
  const [bytes, model] = [
    file(graph([port('x0', ['batch', width])], nodes, [`x${layers}`], weights)),
    join(scratchDir(), 'large.onnx'),
  ];
  writeFileSync(model, bytes);
  const { sum, ...peaks } = JSON.parse(node([path('fixtures/peak-memory.ts'), model]));
  console.log(
    `Peak memory of the whole process, in times the file's size:`,
    Object.entries(peaks).map(([when, peak]) => `${when} ${(peak / bytes.length).toFixed(2)}`),
  );
  expect(sum / width).toBeCloseTo(1, 2);
  expect(peaks.loaded).toBeLessThan(3 * bytes.length);
});
