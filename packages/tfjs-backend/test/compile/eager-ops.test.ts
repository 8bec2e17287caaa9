import { Builder } from '@x/graph';
import { executorTests } from '@x/graph/suite';
import { graphOps } from '@x/tfjs-patches/internal';
import { test } from 'vitest';
import { hasTensorFlow } from '../../../../tooling/test-tools/src/index.ts';
import { useRuntime } from '../../src/index.ts';
import { oracle } from './oracle.ts';

const { tf } = await useRuntime({ device: 'cpu', executor: hasTensorFlow() ? 'tensorflow' : 'cpu' });

class OpByOp extends Builder {
  apply = (op, inputs, attrs) => graphOps(op, inputs, attrs);
}

/** Runs each node as the eager step does. */
const eager = {
  prepare: (graph) => ({
    run(inputs) {
      const tensors = graph.inputs.map(({ shape, dtype }, i) => tf.engine().makeTensor(inputs[i], shape, dtype));
      const values = new OpByOp().replay(graph, tensors);
      return graph.outputs.map((output) => values[output].dataSync());
    },
    dispose() {},
  }),
};

function onJavaScript(graph, inputs) {
  void tf.setBackend('cpu');
  const outputs = oracle(graph, inputs);
  void tf.setBackend('tensorflow');
  return outputs;
}

test.skipIf(!hasTensorFlow()).each(executorTests.filter(({ name }) => /^\w+$/.test(name)))(
  '$name, eagerly on the addon',
  ({ run }) => run(eager, onJavaScript),
);
