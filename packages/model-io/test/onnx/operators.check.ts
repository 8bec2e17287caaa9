import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeModel, encodeModel } from '@x/executor-onnx/internal';
import { compile, useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { importOnnx } from '../../src/index.ts';
import { operators } from '../../src/onnx/operators/table.ts';
import { oracle, readTensors } from './oracle/oracle.ts';

const { tf } = await useRuntime({ device: process.env.DEVICE ?? 'cpu', threads: 1 });
const root = join(
  (await oracle('-c', "import importlib.util as u; print(u.find_spec('onnx').submodule_search_locations[0])")).trim(),
  'backend/test/data/node',
);

const operatorsOf = ({ node = [] }) =>
  node.flatMap(({ opType, domain, attribute = [] }) => [
    domain ? `${domain}.${opType}` : opType,
    ...attribute.flatMap(({ g }) => (g ? operatorsOf(g) : [])),
  ]);
const cases = readdirSync(root)
  .map((name) => ({ name, used: operatorsOf(decodeModel(readFileSync(join(root, name, 'model.onnx'))).graph) }))
  // These answers apply softcap after the mask, which the specification has corrected. import.test.ts has today's.
  .filter(({ name }) => !/^test_attention.*qk_matmul_softcap$/.test(name))
  .filter(({ used }) => used.every((op) => op === 'Constant' || operators.has(op)));

/** The cases that must be refused: for a type that we have no tensor of, or for an opset before ours. */
const NO_TENSOR =
  /Scan of opset 8|is no tensor|(type,? )(string|float8|float4|u?int[24]\b)|cannot have to = (8|1[7-9]|2\d)\b/;
/** These have NumPy's random numbers for an answer. */
const RANDOM = /^test_training_dropout(_default)?(_mask)?$/;

async function run(name) {
  const proto = decodeModel(readFileSync(join(root, name, 'model.onnx')));
  // The specification has since renumbered the output that holds the scores with their mask.
  if (/^test_attention.*qk_matmul_bias(?!.*expanded)/.test(name))
    proto.graph.node[0].attribute.find((each) => each.name === 'qk_matmul_output_mode').i = 2;
  const model = await importOnnx(encodeModel(proto));
  const tensors = await readTensors(join(root, name, 'test_data_set_0'));
  const [inputs, outputs] = ['input', 'output'].map((kind) =>
    model[`${kind}s`].map((_, place) => tensors[`${kind}_${place}`]),
  );
  const forward = (x) => model.forward(x, { training: true });
  // Many cases give a shape as an input, and then the compiled function falls back.
  const compiled = compile(forward, { warn() {} });
  for (const each of [forward, compiled])
    tf.tidy(() => {
      const y = each(inputs.map(({ data, shape, dtype }) => tf.tensor(data, shape, dtype)));
      model.outputs.forEach(({ name: output, type }, place) => {
        const [got, { data, shape, dtype }] = [outputs.length > 1 ? y[output] : y, outputs[place]];
        expect([got.dtype, got.shape]).toEqual([dtype, shape]);
        const [values, tolerance] = [
          got.dataSync(),
          type === 'bfloat16' ? 1e-2 : type === 'float16' ? 2e-3 : dtype === 'float32' ? 1e-3 : 0,
        ];
        const wrong = data.findIndex(
          (wanted, at) =>
            !Object.is(wanted, values[at]) &&
            !(Math.abs(wanted - values[at]) <= 1e-6 + tolerance * Math.min(Math.abs(wanted), 1e38)),
        );
        if (wrong >= 0 && !RANDOM.test(name))
          throw new Error(`${output}[${wrong}] is ${values[wrong]}, not ${data[wrong]}`);
      });
    });
  compiled.dispose();
  model.dispose();
}

test("the onnx package's cases pass for every operator in the table, eagerly and compiled", async () => {
  const [passed, refused, failed] = [[], [], []];
  for (const each of cases) {
    await run(each.name).then(
      () => passed.push(each),
      ({ message }) =>
        (NO_TENSOR.test(message) ? refused : failed).push(`${each.name}: ${message.replace(root, '').slice(0, 250)}`),
    );
  }
  console.log(`${passed.length} cases pass; ${refused.length} have types that are refused.`);
  expect(failed.join('\n')).toBe('');
  // The package has cases of these only with sequences for inputs or outputs. control.test.ts has ours.
  const covered = new Set(passed.flatMap(({ used }) => used));
  expect([...operators.keys()].filter((op) => !covered.has(op) && !op.includes('Sequence'))).toEqual([]);
});

test("the package's models of old opsets open, or are refused for their opset", async () => {
  const folders = ['pytorch-converted', 'pytorch-operator'].map((name) => join(root, '..', name));
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name, 'model.onnx')));
  expect(files.length).toBeGreaterThan(100);
  for (const file of files)
    await importOnnx(file).then(
      (model) => model.dispose(),
      ({ message }) => expect.soft(message).toMatch(/opset|cannot be imported/),
    );
});
