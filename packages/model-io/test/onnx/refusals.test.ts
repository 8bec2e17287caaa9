import { useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { importOnnx } from '../../src/index.ts';
import { convnet, encoder, file, floats, graph, longs, node, port, tokens } from './write-onnx.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const one = (nodes, tensors = [], more = {}) => file(graph([port('x')], [nodes].flat(), ['y'], tensors), more);
const text = (value) => new TextEncoder().encode(value);
const nested = (depth) =>
  depth === 0
    ? node('y = Neg x')
    : node('y = If x', { then_branch: graph([], [nested(depth - 1)], ['y']), else_branch: graph([], [], ['x']) });
const calling = (name, ...callees) => ({
  name,
  input: ['v0'],
  output: [`v${callees.length}`],
  node: callees.map((callee, i) => node(`v${i + 1} = ${callee} v${i}`)),
});

test.each([
  [
    'missing operators',
    one(['a = Det x', node('b = FusedGelu a', {}, { domain: 'com.microsoft' }), 'c = Det b', 'y = #Attention c']),
    /: #Attention, Det, com.microsoft.FusedGelu\. /,
  ],
  [
    'a quantized file',
    one(['a s z = DynamicQuantizeLinear x', 'y = MatMulInteger a a']),
    /quantized.*DynamicQuantizeLinear, MatMulInteger/,
  ],
  ['an unknown attribute', one(node('y = Relu x', { slope: 2 })), /Relu "y" has the attribute slope/],
  ['an attribute that cannot be honoured', one(node('y = LSTM x x x', { clip: 0.5 })), /attribute clip/],
  ['a wrong choice', one(node('y = Gelu x', { approximate: 'fast' })), /approximate = fast/],
  ['a missing attribute', one('y = Concat x x'), /lacks the attribute axis/],
  ['too many inputs', one('y = Neg x x'), /wrong number of inputs/],
  ['a cycle', one(['a = Neg y', 'y = Neg a']), /reads the value "y", which nothing before gives/],
  ['a value given twice', one(['y = Neg x', 'y = Abs x']), /"y" twice/],
  ['a newer opset', one('y = Neg x', [], { opsetImport: [{ version: 99 }] }), /opset 99/],
  [
    'too few bytes for a shape',
    one('y = Add x w', [{ ...floats('w', [2]), dims: [2 ** 28] }]),
    /"w".*2 elements.*needs 268435456/,
  ],
  ['a huge tensor', one('y = Add x w', [{ ...floats('w', [2]), dims: [2 ** 30, 2 ** 30] }]), /past the limit/],
  ['a negative size', one('y = Add x w', [{ ...floats('w', [2]), dims: [-1, -2] }]), /no shape/],
  ['8-bit floats', one('y = Add x w', [{ ...floats('w', [1]), dims: [4], dataType: 17 }]), /float8e4m3fn/],
  ['deep branches', one(nested(20)), /nested past the limit of 16/],
  ['a function that calls itself', one('y = F x', [], { functions: [calling('F', 'F')] }), /nested past the limit/],
  [
    'functions that multiply',
    one('y = F0 x', [], {
      functions: [...Array(9).keys()].map((i) => calling(`F${i}`, ...Array(9).fill(i < 8 ? `F${i + 1}` : 'Neg'))),
    }),
    /more nodes than the limit/,
  ],
  [
    'millions of empty messages',
    new Uint8Array(2 ** 23 + 2).map((_, at) => (at % 2 ? 0 : 0x42)),
    /more than 4194304 messages/,
  ],
  ['an empty file', new Uint8Array(), /it is empty/],
  ['half a file', file(encoder()).subarray(0, 700), /cut short/],
  ['a pointer', text('version https://git-lfs.github.com/spec/v1\noid sha256:0\n'), /Git LFS pointer/],
  ['a web page', text('<!DOCTYPE html><html></html>'), /web page/],
  ['JSON', text('{"modelTopology": {}}'), /loadModel/],
  ['a folder', scratchDir(), /is a folder/],
  ['a file that is not there', `${scratchDir()}/absent.onnx`, /Cannot import.*absent.onnx.*no such file/],
  ['what is no file', 3, /path of a file, or its bytes/],
])('%s is refused at load', (_, given, message) => expect(importOnnx(given)).rejects.toThrow(message));

test.each([
  ['a huge result', one('y = Expand x shape', [longs('shape', [2 ** 20, 2 ** 20])]), /Expand "y".*past the limit/],
  [
    'a loop without an end',
    one(node('y = Loop - - x', { body: graph([port('i'), port('c'), port('v')], [], ['c', 'v']) })),
    /more nodes than the limit/,
  ],
  ['an index out of range', one(node('y = GatherElements x at'), [longs('at', [1])]), /index is out of range/],
])('%s is refused when it runs', async (_, bytes, message) => {
  const model = await importOnnx(bytes);
  expect(() => model.forward(tf.ones([1]))).toThrow(message);
});

test('a file with random damage is refused with a reason, or runs, or fails with the name of a node', async () => {
  let state = Number(process.env.FUZZ_SEED ?? 1);
  const below = (limit) => (
    (state = (Math.imul(state, 1664525) + 1013904223) >>> 0),
    Math.floor((state / 2 ** 32) * limit)
  );
  const samples = [
    [file(encoder()), tokens(tf, 2, 5)],
    [file(convnet()), tf.ones([2, 2, 9, 8])],
  ];
  const outcomes = { refused: 0, failed: 0, ran: 0 };
  const before = tf.memory().numTensors;
  for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 1200); round++) {
    const [whole, x] = samples[round % 2];
    const bytes = whole.slice(0, round % 10 === 0 ? below(whole.length) : undefined);
    for (let count = 1 + below(2); count > 0; count--) {
      const at = below(bytes.length);
      bytes[at] = [below(256), bytes[at] ^ (1 << below(8)), bytes[at] + 1, 255, 0][below(5)];
    }
    const model = await importOnnx(bytes).catch(({ message }) => {
      expect(message, `round ${round}`).toMatch(
        /^Cannot import the model: (?!.*(Cannot read|is not a function|not iterable|Invalid (typed )?array))/,
      );
      outcomes.refused++;
    });
    try {
      if (model) tf.dispose(model.forward(x));
      outcomes.ran += Number(Boolean(model));
    } catch ({ message }) {
      expect(message, `round ${round}`).toMatch(/ cannot take |^The (input|model)|not in|out of range/);
      outcomes.failed++;
    }
    model?.dispose();
  }
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(5);
  expect(tf.memory().numTensors).toBe(before);
});
