import { GraphBuilder } from '@x/graph';
import { expect, test } from 'vitest';
import { decodeModel, decodeTensor, encodeModel } from '../src/format/index.ts';
import { lowerGraph } from '../src/lowering/lower-graph.ts';

const withBody = (g) => ({ node: [{ opType: 'If', attribute: [{ name: 'then_branch', g }] }] });

test('a model is read as it was written', () => {
  const t = { dims: [2, 0], rawData: new Uint8Array(300).fill(7), externalData: [{ key: 'location', value: 'é' }] };
  const attribute = [{ i: -(2 ** 40), ints: [-1, 0], floats: [0.5, NaN], strings: ['', 'b'], t }];
  const model = { irVersion: 8, graph: withBody({ node: [{ input: ['a', ''], attribute }] }) };
  expect(decodeModel(encodeModel(model))).toEqual(model);
});

test('packed lists are read, and unknown fields are passed over', () => {
  const bytes = Uint8Array.of(0x0a, 3, 2, 0xac, 0x02, 0x62, 1, 65, 0x22, 4, 0, 0, 0x80, 0x3f);
  expect(decodeTensor(bytes)).toEqual({ dims: [2, 300], rawData: Uint8Array.of(0, 0, 128, 63) });
});

test('what is no model is refused', () => {
  const nested = Array.from({ length: 40 }).reduce(withBody, {});
  expect(() => decodeModel(encodeModel({ graph: nested }))).toThrow('nested more than 100 deep');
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
