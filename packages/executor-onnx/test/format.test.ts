import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { GraphBuilder } from '@x/graph';
import { expect, test } from 'vitest';
import { decodeModel, decodeTensor, encodeModel } from '../src/format/index.ts';
import { lowerGraph } from '../src/lowering/lower-graph.ts';

const withBody = (g) => ({ node: [{ opType: 'If', attribute: [{ name: 'then_branch', g }] }] });

test('a model is read as it was written', () => {
  const t = { dims: [2, 0], rawData: new Uint8Array(300).fill(7), externalData: [{ key: 'location', value: 'é' }] };
  const attribute = [{ i: -(2 ** 40), ints: [-1, 0], floats: [0.5, NaN], strings: ['', 'b'], t }];
  const model = { irVersion: 8, graph: withBody({ node: [{ input: ['a', ''], attribute }] }) };
  expect(decodeModel(encodeModel(model))).toMatchObject(model);
});

test('packed lists are read, and unknown fields are passed over', () => {
  const bytes = Uint8Array.of(0x0a, 3, 2, 0xac, 0x02, 0x62, 1, 65, 0x22, 4, 0, 0, 0x80, 0x3f);
  expect(decodeTensor(bytes)).toMatchObject({ dims: [2, 300], floatData: [Uint8Array.of(0, 0, 128, 63)] });
  expect(decodeTensor(Uint8Array.of(0x25, 0, 0, 0x80, 0x3f)).floatData).toEqual([Uint8Array.of(0, 0, 128, 63)]);
});

test('what is no model is refused', () => {
  // A graph holds a node, which holds an attribute, which holds a graph. Each takes all the bytes after its length.
  const tags = [0x3a, ...Array(30_000).fill([0x0a, 0x2a, 0x32]).flat()];
  const nested = tags.flatMap((tag, place) => {
    const length = 4 * (tags.length - 1 - place);
    return [tag, (length & 127) | 128, ((length >> 7) & 127) | 128, length >> 14];
  });
  expect(() => decodeModel(Uint8Array.from(nested))).toThrow('nested too deeply');
  expect(() => decodeModel(encodeModel({ graph: withBody({}) }).slice(0, -1))).toThrow('cut short');
  expect(() => decodeModel(new Uint8Array(9))).toThrow('not an ONNX model');
});

test('a portable model has standard ops, the names asked for, and no guards', () => {
  const b = new GraphBuilder();
  const [ids, table] = [b.input({ dtype: 'int32', shape: [3] }), b.state({ dtype: 'float32', shape: [5, 2] })];
  const graph = b.finish([b.op('softmax', [b.op('gather', [table, ids], { axis: 0, batchDims: 0 })])]);
  const { model, guards } = lowerGraph(graph, { names: { inputs: ['ids'], outputs: ['shares'] } });
  expect(guards).toEqual([]);
  expect(model.graph.node).toMatchObject([
    { opType: 'Gather', input: ['s0', 'ids'] },
    { opType: 'Softmax', output: ['shares'] },
  ]);
});

test('the generated codec is that of the schema', () => {
  const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
  const generated = execFileSync(
    process.execPath,
    [path('../node_modules/pbf/bin/pbf'), path('../src/format/onnx.proto')],
    { encoding: 'utf8' },
  );
  const code = (text) => text.replace(/^\/\/.*|[\s,;'"{}()]/gm, '');
  expect(code(readFileSync(path('../src/format/onnx.generated.js'), 'utf8'))).toBe(code(generated));
});
