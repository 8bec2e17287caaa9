import { GraphBuilder } from '@x/graph';
import { expect, test } from 'vitest';
import { lowerGraph } from '../src/lowering/lower-graph.ts';

function nodesFor(masks) {
  const b = new GraphBuilder();
  const mask = () => b.op('dropoutMask', [b.input({ dtype: 'int32', shape: [2] }), b.scalar(0.1)], { shape: [16, 64] });
  return lowerGraph(b.finish(Array.from({ length: masks }, mask)), { target: 'webgpu' }).model.graph.node.length;
}

test('on WebGPU, ten dropout masks take fewer nodes than two would apart', () => {
  expect(nodesFor(10)).toBeLessThan(2 * nodesFor(1));
});
