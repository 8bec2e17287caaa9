import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DataType } from '@x/executor-onnx/internal';
import { compile, createTrainStep, crossEntropy, freeze, SGD, useRuntime } from '@x/tfjs-backend';
import { describe, expect, test, vi } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { addLora, importOnnx } from '../../src/index.ts';
import { Interpreter } from '../../src/onnx/interpreter.ts';
import { families } from '../../src/onnx/operators/table.ts';
import { convnet, encoder, file, floats, graph, longs, node, port, tokens, wave } from './write-onnx.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const gap = (a, b) => tf.max(tf.abs(tf.sub(a, b))).arraySync();
const pictures = (...shape) => tf.tensor(wave(shape.reduce((a, b) => a * b)), shape);
const trained = ({ variables }) => Object.keys(variables).filter((name) => variables[name].trainable);
const run = async (body, x, more?) => (await importOnnx(file(body, more))).forward(tf.tensor(x)).arraySync();

function train(model, compiled, lengths = [5, 3, 5, 5]) {
  const step = createTrainStep({
    model,
    loss: crossEntropy(),
    optimizer: new SGD({ lr: 0.1 }),
    compile: compiled && { strict: true },
  });
  return lengths.map(
    (length, i) => step({ state: { iteration: i + 1 } }, { x: tokens(tf, 2, length), y: Int32Array.of(0, 1) }).loss,
  );
}
const closeTo = (values) => values.map((value) => expect.closeTo(value, 4));

describe('an imported model', () => {
  test('computes what its nodes say, at any batch and length', async () => {
    const { forward, variables: v } = await importOnnx(file(encoder()));
    for (const [rows, length] of [
      [2, 5],
      [1, 12],
    ]) {
      const { ids, mask } = tokens(tf, rows, length);
      const x = tf.gather(v['words.weight'], ids).add(v['places.weight'].slice(0, length));
      const scores = x.matMul(v['block.query.weight']).add(v['block.query.bias']).matMul(x, false, true).mul(0.7);
      const attended = scores
        .add(tf.sub(1, mask).mul(-1e9).expandDims(1))
        .softmax()
        .matMul(x)
        .gather([0], 1)
        .squeeze([1]);
      const { mean, variance } = tf.moments(attended, 1, true);
      const hidden = attended
        .sub(mean)
        .div(variance.add(1e-5).sqrt())
        .mul(v['block.norm.weight'])
        .add(v['block.norm.bias']);
      expect(gap(forward({ mask, ids }), hidden.matMul(v['head.weight']))).toBeLessThan(1e-5);
    }
  });

  test('trains compiled as it does eagerly, and runs its nodes once for each shape', async () => {
    const eager = train(await importOnnx(file(encoder())), false);
    const runs = vi.spyOn(Interpreter.prototype, 'run');
    expect(train(await importOnnx(file(encoder())), true)).toEqual(closeTo(eager));
    expect(runs).toHaveBeenCalledTimes(2);
    runs.mockRestore();
    expect(eager[3]).toBeLessThan(eager[2]);
  });

  test('takes LoRA, compiled as eagerly', async () => {
    const losses = [];
    for (const compiled of [false, true]) {
      await useRuntime({ device: 'cpu', threads: 1 });
      const model = await importOnnx(file(encoder()));
      const lora = addLora(model, { match: /query\.weight|words/, rank: 2 });
      losses.push(train(lora, compiled));
      const y = lora.forward(tokens(tf, 2, 4));
      expect(gap(y, model.forward(tokens(tf, 2, 4)))).toBeGreaterThan(1e-3);
      lora.merge();
      expect(gap(y, model.forward(tokens(tf, 2, 4)))).toBeLessThan(1e-5);
    }
    expect(losses[1]).toEqual(closeTo(losses[0]));
  });

  test('leaves no tensor behind', async () => {
    const [x, before] = [tokens(tf, 2, 5), tf.memory().numTensors];
    const model = await importOnnx(file(encoder()));
    model.forward(x).dispose();
    model.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });

  test('keeps pictures channels-last from one convolution to the next', async () => {
    const compiled = compile((await importOnnx(file(convnet()))).forward);
    compiled(pictures(2, 2, 9, 8));
    // One for the input, and one for the filter.
    expect(compiled.graphText.match(/transpose\b/g)).toHaveLength(2);
  });

  test('is cut at a value or after a module, and shares the weights that it needs', async () => {
    const [model, x] = [await importOnnx(file(encoder())), tokens(tf, 2, 5)];
    expect(model.values).toContainEqual({ name: 'hidden', operator: 'LayerNormalization', module: 'block.norm' });
    const { pooled, shares } = model.cut(['pooled', 'shares']).forward(x);
    expect(gap(pooled.matMul(model.variables['head.weight']), model.forward(x))).toBeLessThan(1e-6);
    expect(gap(shares.sum(-1), 1)).toBeLessThan(1e-6);
    expect(model.cut('block').outputs[0].name).toBe('hidden');
    const words = model.cut('words');
    expect(words.variables).toEqual({ 'words.weight': model.variables['words.weight'] });
    expect(gap(words.forward(x), words.forward(x.ids))).toBe(0);
    expect(() => model.cut('blok')).toThrow(/no value or module "blok"/);
  });

  test('is frozen by pattern', async () => {
    const model = await importOnnx(file(encoder()));
    freeze(model);
    expect([trained(model), model.trainable]).toEqual([[], false]);
    expect(model.unfreeze(/^head/)).toEqual(['head.weight']);
    model.unfreeze('norm');
    const before = Object.values(model.variables).map((variable) => variable.clone());
    train(model, true, [3]);
    const changed = Object.keys(model.variables).filter((name, place) => gap(model.variables[name], before[place]) > 0);
    expect(changed).toEqual(['block.norm.weight', 'block.norm.bias', 'head.weight']);
    expect(() => model.freeze(/nothing/)).toThrow(/fits none of the model's 7 weights/);
  });

  test('takes any batch if its nodes keep the samples apart, though the file fixes one', async () => {
    const [model, x] = [await importOnnx(file(convnet([1, 2, 8, 8]))), pictures(3, 2, 8, 8)];
    expect(gap(model.forward(x), tf.concat(tf.split(x, 3).map((one) => model.forward(one))))).toBeLessThan(1e-6);
    const mixing = graph(
      [port('x', [1, 4])],
      ['a = Reshape x pairs', 'b = Softmax a', 'y = Reshape b row'],
      [port('y', [1, 4])],
      [longs('pairs', [2, -1]), longs('row', [1, -1])],
    );
    await expect(
      run(mixing, [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
      ]),
    ).rejects.toThrow(/\[1, 4\], not \[2, 4\].*dynamic batch/);
  });

  test('says what is wrong with its input', async () => {
    const [text, vision] = [await importOnnx(file(encoder())), await importOnnx(file(convnet()))];
    const { ids, mask } = tokens(tf, 2, 5);
    expect(() => text.forward(ids)).toThrow('takes { ids, mask }');
    expect(() => text.forward({ ids })).toThrow('"mask" is missing');
    expect(() => text.forward({ ids, mask, types: ids })).toThrow('no input "types"');
    expect(() => text.forward({ ids, mask: tokens(tf, 2, 4).mask })).toThrow(/cannot take.*\[2, 1, 4\]/);
    expect(() => text.forward(tokens(tf, 1, 13))).toThrow(/Gather|range|not in/);
    expect(() => vision.forward(pictures(1, 8, 8, 2))).toThrow('channels first');
    expect(() => text.forward({ ids, mask }, { train: true })).toThrow('no option "train"');
  });
});

describe('weights', () => {
  test('are not the masks, scales and statistics, unless the user says so', async () => {
    const model = await importOnnx(file(convnet()));
    model.unfreeze();
    expect(trained(model)).toEqual(['conv.weight', 'conv.bias', 'fc.weight', 'norm.weight', 'norm.bias']);
    expect(Object.keys(model.variables)).toContain('norm.running_var');
    expect(trained(await importOnnx(file(convnet()), { isWeight: (name) => name === 'mean' }))).toEqual(['mean']);
    const constants = [
      floats('attn.bias', [2, 2], [1, 0, 1, 1]),
      floats('causal', [2, 2], [0, -1e9, 0, 0]),
      floats('rotary.inv_freq', [2]),
      floats('half', []),
      floats('cls_token', [2]),
    ];
    const body = graph(
      [port('x0', [2, 2])],
      constants.map(({ name }, i) => `x${i + 1} = Mul x${i} ${name}`),
      ['x5'],
      constants,
    );
    expect(trained(await importOnnx(file(body)))).toEqual(['cls_token']);
  });

  test('that an exporter merged for being equal are parted', async () => {
    const norms = [node('a = LayerNormalization x a.weight'), node('y = LayerNormalization a b.weight')];
    const ones = [floats('a.weight', [2], [1, 1])];
    expect(
      trained(await importOnnx(file(graph([port('x')], ['b.weight = Identity a.weight', ...norms], ['y'], ones)))),
    ).toEqual(['a.weight', 'b.weight']);
    const inModule = (each, name) => ({
      ...each,
      input: each.input.with(1, 'a.weight'),
      metadataProps: [{ key: 'pkg.torch.onnx.name_scopes', value: `['', '${name}', 'layer_norm']` }],
    });
    const valueInfo = [
      {
        name: 'a.weight',
        metadataProps: [{ key: 'pkg.torch.export.graph_signature.InputSpec.kind', value: 'PARAMETER' }],
      },
    ];
    const merged = {
      ...graph([port('x')], [inModule(norms[0], 'a'), inModule(norms[1], 'b')], ['y'], ones),
      valueInfo,
    };
    expect(trained(await importOnnx(file(merged)))).toEqual(['a.weight', 'b.weight']);
  });

  test('in 16 bits are widened', async () => {
    const halves = (name, dataType, bits) => ({
      name,
      dataType,
      dims: [3],
      rawData: new Uint8Array(Uint16Array.from(bits).buffer),
    });
    const weights = [
      halves('a', DataType.float16, [0x3c00, 0xc100, 1]),
      halves('b', DataType.bfloat16, [0x3f80, 0x4040, 0x4b80]),
    ];
    const body = graph(
      [port('x', [3], DataType.float16)],
      ['p = Mul x a', 'y = Mul p b'],
      [port('y', [3], DataType.float16)],
      weights,
    );
    expect(await run(body, [1, 1, 1])).toEqual([1, -7.5, 1]);
  });

  test('are read from external data, which must be in the folder', async () => {
    const [root, data] = [scratchDir(), new Uint8Array([9, ...floats('w', [2], [2, 3]).rawData])];
    const folder = join(root, 'model');
    mkdirSync(folder);
    for (const place of [root, folder]) writeFileSync(join(place, 'data'), data);
    symlinkSync(join(root, 'data'), join(folder, 'link'));
    const pointing = (location, offset = '1') =>
      file(
        graph(
          [port('x')],
          ['y = Mul x w'],
          ['y'],
          [
            {
              name: 'w',
              dims: [2],
              dataType: 1,
              dataLocation: 1,
              externalData: [
                { key: 'location', value: location },
                { key: 'offset', value: offset },
              ],
            },
          ],
        ),
      );
    const open = (...where) => (
      writeFileSync(join(folder, 'model.onnx'), pointing(...where)),
      importOnnx(join(folder, 'model.onnx'))
    );
    for (const model of [await open('data'), await importOnnx(pointing('data'), { externalData: { data } })])
      expect(model.variables.w.arraySync()).toEqual([2, 3]);
    for (const location of ['../data', join(root, 'data'), 'link'])
      await expect(open(location)).rejects.toThrow('not a file in its folder');
    await expect(open('absent')).rejects.toThrow(/"absent" beside it/);
    await expect(open('data', '2')).rejects.toThrow('"data" is cut short');
    await expect(importOnnx(pointing('data'))).rejects.toThrow('externalData');
  });
});

test("Hugging Face's download cache opens, with its links to shared blobs, and no others", async () => {
  const cache = scratchDir();
  const snapshot = join(cache, 'models--a--b/snapshots/1');
  const download = (name, blobs, bytes) => {
    for (const folder of [snapshot, join(cache, blobs)]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(cache, blobs, name), bytes);
    rmSync(join(snapshot, name), { force: true });
    symlinkSync(join(cache, blobs, name), join(snapshot, name));
  };
  const weight = {
    name: 'w',
    dims: [1],
    dataType: 1,
    dataLocation: 1,
    externalData: [{ key: 'location', value: 'data' }],
  };
  download('model.onnx', 'models--a--b/blobs', file(graph([port('x')], ['y = Mul x w'], ['y'], [weight])));
  download('data', 'blobs/aa', Float32Array.of(3));
  expect((await importOnnx(join(snapshot, 'model.onnx'))).variables.w.arraySync()).toEqual([3]);
  download('data', 'token', Float32Array.of(3));
  await expect(importOnnx(join(snapshot, 'model.onnx'))).rejects.toThrow('not a file in its folder');
});

describe('operators that the cases of the onnx package miss', () => {
  test('sequences, in a loop with a branch', async () => {
    const branch = (text) => graph([], [text], ['item']);
    const turn = graph(
      [port('i'), port('goes'), port('list')],
      [
        'part = SequenceAt parts i',
        'isFirst = Equal i zero',
        node('picked = If isFirst', {
          then_branch: branch('item = Neg part'),
          else_branch: branch('item = Identity part'),
        }),
        'more = SequenceInsert list picked zero',
      ],
      ['goes', 'more'],
    );
    const nodes = [
      'parts = SplitToSequence x two',
      'count = SequenceLength parts',
      'none = SequenceEmpty',
      node('all = Loop count - none', { body: turn }),
      node('flat = ConcatFromSequence all', { axis: 0 }),
    ];
    const body = graph(
      [port('x')],
      [...nodes, 'pair = SequenceConstruct flat x', node('y = ConcatFromSequence pair', { axis: 0, new_axis: 1 })],
      ['y'],
      [longs('zero', 0), longs('two', 2)],
    );
    const compiled = compile((await importOnnx(file(body))).forward, { strict: true });
    expect(compiled(tf.tensor([1, 2, 3, 4, 5])).arraySync()).toEqual([
      [5, 3, 4, -1, -2],
      [1, 2, 3, 4, 5],
    ]);
  });

  test('functions, with attributes passed on', async () => {
    const functions = [
      {
        name: 'Leak',
        domain: 'own',
        input: ['a'],
        output: ['b'],
        node: [node('b = LeakyRelu a', { alpha: { refAttrName: 'slope' } })],
      },
    ];
    const calls = [
      node('h = Leak x', { slope: 0.5 }, { domain: 'own' }),
      node('y = Leak h', { slope: 0.25 }, { domain: 'own' }),
    ];
    expect(await run(graph([port('x')], calls, ['y']), [-8, 2], { functions })).toEqual([-1, 2]);
  });

  test('integers of 8 bits wrap, and the greatest of 64 bits is an end', async () => {
    expect(
      await run(graph([port('x', [2], DataType.uint8)], ['y = Add x x'], [port('y', [2], DataType.uint8)]), [200, 3]),
    ).toEqual([144, 6]);
    const bounds = [longs('one', [1]), longs('end', [2n ** 63n - 1n])];
    expect(await run(graph([port('x')], ['y = Slice x one end'], ['y'], bounds), [1, 2, 3])).toEqual([2, 3]);
    await expect(run(graph([port('x')], ['y = Add x end'], ['y'], bounds), [1])).rejects.toThrow('more than 32 bits');
  });

  test('attention whose query may see no key gives zeros, and a learned bias gets its gradient', async () => {
    const nodes = [
      's = MatMul x x',
      'm = Add s bias',
      'p = Softmax m',
      'bad = IsNaN p',
      'q = Where bad zero p',
      'y = MatMul q x',
    ];
    const open = (bias) =>
      importOnnx(file(graph([port('x')], nodes, ['y'], [floats('bias', [2, 2], bias), floats('zero', [], [0])])));
    const x = tf.tensor([
      [
        [1, 2],
        [3, 4],
      ],
    ]);
    expect((await open([-Infinity, -Infinity, 0, -Infinity])).forward(x).arraySync()).toEqual([
      [
        [0, 0],
        [1, 2],
      ],
    ]);
    const model = await open([3, 0.5, 7, 0.25]);
    const { bias } = model.variables;
    expect(
      gap(
        tf.grad(() => model.forward(x).sum())(bias),
        tf.grad(() => x.matMul(x).add(bias).softmax().matMul(x).sum())(bias),
      ),
    ).toBeLessThan(1e-5);
  });

  test("Attention caps its scores before it masks them, and takes its queries for a cache's newest entries", async () => {
    const cache = [floats('k', [1, 1, 2, 1], [0, 0]), floats('v', [1, 1, 2, 1], [0, 100]), longs('filled', [2])];
    const attend = async (text, attrs, x) =>
      (
        await run(graph([port('x')], [node(text, { is_causal: 1, ...attrs })], ['y'], cache), [[x]], {
          opsetImport: [{ version: 24 }],
        })
      ).flat(3);
    expect(await attend('y = Attention x k v', { softcap: 2.5 }, [[0], [0]])).toEqual([0, 50]);
    expect(await attend('y = Attention x k v - - - filled', {}, [[0]])).toEqual([50]);
  });

  test('Resize lands on whole places, though its scale is rounded', async () => {
    const resize = node('y = Resize x - scales', {
      coordinate_transformation_mode: 'asymmetric',
      nearest_mode: 'floor',
    });
    const body = graph([port('x')], [resize], ['y'], [floats('scales', [1], [1 / 3])]);
    expect(await run(body, [...Array(12).keys()])).toEqual([0, 3, 6, 9]);
  });

  test('a recurrent layer stops at the length of each sequence, in both directions', async () => {
    const weights = [floats('w', [2, 8, 3]), floats('rr', [2, 8, 2]), floats('bias', [2, 16])];
    const lstm = node('y last = LSTM x w rr bias lengths', { direction: 'bidirectional', hidden_size: 2 });
    const model = await importOnnx(
      file(graph([port('x'), port('lengths', undefined, DataType.int32)], [lstm], ['y', 'last'], weights)),
    );
    const x = pictures(4, 1, 3);
    const [padded, short] = [x, x.slice(0, 2)].map((each) => model.forward({ x: each, lengths: tf.tensor([2]) }));
    expect(gap(padded.last, short.last)).toBeLessThan(1e-6);
    expect(gap(padded.y, short.y.concat(tf.zerosLike(short.y)))).toBeLessThan(1e-6);
  });
});

test("the manual's list of operators is the table's", () => {
  const manual = readFileSync(new URL('../../../../docs/reference/onnx-keras.md', import.meta.url), 'utf8');
  const rows = Object.entries(families).map(
    ([family, operators]) => `- **${family}:** ${Object.keys(operators).sort().join(', ')}`,
  );
  expect(
    manual.match(/^- \*\*.*:\*\* [A-Z].*$/gm)?.join('\n'),
    'Put the expected lines in docs/reference/onnx-keras.md',
  ).toBe(rows.join('\n'));
});

describe('a file for one sample', () => {
  const tensors = [floats('centres', [3, 2], [0, 0, 1, 1, 2, 2]), longs('row', [1, -1]), longs('front', [-3])];
  test('takes any size of batch if it keeps the samples apart', async () => {
    const nodes = [
      'w = Transpose centres',
      'h = MatMul x w',
      node('s = Concat h x', { axis: -1 }),
      'y = Reshape s row',
    ];
    const body = graph([port('x', [1, 2])], nodes, [port('y', [1, 5])], tensors);
    expect(
      (
        await run(body, [
          [1, 2],
          [0, 1],
        ])
      ).map(String),
    ).toEqual(['0,3,6,1,2', '0,1,2,0,1']);
  });

  test.each([
    ['a broadcast', ['h = Sub x centres'], [1, 2, 0, 1, -1, 0]],
    ['a broadcast of a computed constant', ['c = Neg centres', 'h = Add x c'], [1, 2, 0, 1, -1, 0]],
    ['an axis that counts from the end', [node('h = Concat x x', { axis: -2 })], [1, 2, 1, 2]],
    ['a new first axis', ['u = Unsqueeze x front', 'h = Add u centres'], [1, 2, 2, 3, 3, 4]],
  ])('keeps its size of batch after %s', async (_, nodes, expected) => {
    const body = graph(
      [port('x', [1, 2])],
      [...nodes, 'y = Reshape h row'],
      [port('y', [1, expected.length])],
      tensors,
    );
    const model = await importOnnx(file(body));
    expect(model.forward(tf.tensor([[1, 2]])).arraySync()).toEqual([expected]);
    expect(model.inputs[0].shape).toEqual([1, 2]);
  });
});
