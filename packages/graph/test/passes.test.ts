import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GraphBuilder, inferTypes, optimize, printGraph } from '../src/index.ts';

const float = (...shape) => ({ dtype: 'float32', shape });

function graphOf(types, write) {
  const b = new GraphBuilder();
  return b.finish([write(b, ...types.map((type) => b.input(type)))].flat());
}
const opsOf = (graph, takes = () => true) => optimize(graph, takes).nodes.map(({ op }) => op);

test('a graph prints with a line for each value, and is plain data', () => {
  const b = new GraphBuilder();
  const [x, weight] = [b.input(float(4, 2)), b.state(float(3, 2))];
  b.origin = 'layer top';
  const graph = b.finish([b.matMul(x, weight, false, true)], [b.op('neg', [weight])]);
  expect(printGraph(JSON.parse(JSON.stringify(graph))).split('\n')).toEqual([
    '%0: float32[4,2] = input',
    '%1: float32[3,2] = state',
    '%2: float32[4,3] = matMul(%0, %1) transposeB # layer top',
    '%3: float32[3,2] = neg(%1) # layer top',
    '%1 becomes %3',
    'return %2',
  ]);
});

test('shapes follow by rule, and inputs that do not fit are named', () => {
  expect(inferTypes('linear', [float(5, 1, 3), float(3, 2), float(2)])).toEqual([float(5, 1, 2)]);
  expect(() => inferTypes('add', [float(2), float(3)])).toThrow(
    'add cannot take float32[2], float32[3]: [2] and [3] do not broadcast.',
  );
});

test('nothing is computed twice or for nothing, but a check always stays', () => {
  const graph = graphOf([float(2)], (b, x) => {
    b.op('sin', [x]);
    b.op('check', [x, b.op('equal', [x, x])], { message: 'NaN' });
    return b.add(b.op('exp', [x]), b.op('exp', [x]));
  });
  expect(opsOf(graph)).toEqual(['equal', 'check', 'exp', 'add']);
});

test('a product and its bias fuse if the executor takes that, and nothing else reads the product', () => {
  const dense = (extra) =>
    graphOf([float(4, 3), float(3, 2), float(2)], (b, x, w, bias) => [
      b.add(b.matMul(x, w), bias),
      ...(extra ? [b.matMul(x, w)] : []),
    ]);
  expect([opsOf(dense(false)), opsOf(dense(true)), opsOf(dense(false), () => false)]).toEqual([
    ['linear'],
    ['matMul', 'add'],
    ['matMul', 'add'],
  ]);
});

test('transposes that undo each other, and a broadcast that an op does itself, go', () => {
  const graph = graphOf([float(2, 3), float(3)], (b, x, y) =>
    b.mul(b.transpose(b.transpose(x)), b.broadcast(y, [2, 3])),
  );
  expect(opsOf(graph)).toEqual(['mul']);
});

test('the package imports nothing but its own files', () => {
  const folder = new URL('../src/', import.meta.url);
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const imports = files.flatMap(
    (name) => readFileSync(new URL(name, folder), 'utf8').match(/(?<= from ')[^']+/g) ?? [],
  );
  expect(imports.length).toBeGreaterThan(50);
  expect(imports.filter((path) => !path.startsWith('.'))).toEqual([]);
});
