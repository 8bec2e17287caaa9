import { Engine } from '@x/events';
import { describe, expect, it } from 'vitest';
import {
  attention,
  BatchNorm,
  buffer,
  Conv2d,
  createEvalStep,
  createTrainStep,
  Dropout,
  Embedding,
  freeze,
} from '../src/index.ts';
import {
  LayerNorm,
  Linear,
  meanSquaredError,
  Module,
  namedVariables,
  Sequential,
  SGD,
  silu,
  skipInit,
} from '../src/index.ts';
import { unfreeze, useRuntime } from '../src/index.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });

class Net extends Module {
  embed = new Embedding(5, 4, { paddingIndex: 0 });
  blocks = [new Sequential(new Linear(4, 4, { bias: false }), silu, new Dropout(0.5), new LayerNorm(4))];
  parts = { byName: new Map([['scale', tf.variable(tf.ones([4]))]]), sizes: [1, 2] };
  seen = buffer(tf.scalar(0));
  out = new Linear(4, 5);
  modes = [];

  constructor() {
    super();
    this.out.weight = this.embed.weight;
  }

  forward(ids) {
    this.modes.push(this.training);
    return this.out.forward(this.blocks[0].forward(this.embed.forward(ids)).mul(this.parts.byName.get('scale')));
  }
}

const batch = { x: tf.tensor([1, 2, 0], [3], 'int32'), y: tf.ones([3, 5]) };

describe('a Module', () => {
  it('names its weights by their paths, a tied one once, and follows changes', () => {
    const net = new Net();
    const names = [
      'embed.weight',
      'blocks.0.0.weight',
      'blocks.0.3.weight',
      'blocks.0.3.bias',
      'parts.byName.scale',
      'seen',
      'out.bias',
    ];
    expect([...namedVariables(net).keys()]).toEqual(names);
    const { variables } = net;
    net.forward(batch.x);
    expect(net.variables).toBe(variables);
    net.blocks[0][''][3].bias = undefined;
    net.blocks.push(
      tf.sequential({ layers: [tf.layers.dense({ name: 'dense', units: 1, inputShape: [1], useBias: false })] }),
    );
    expect([...namedVariables(net).keys()]).toEqual(names.with(3, 'blocks.1/dense/kernel'));
  });

  it("takes the step's mode, trains alike compiled or not, and never trains a buffer", async () => {
    const results = [];
    for (const compile of [true, false]) {
      await useRuntime({ device: 'cpu', threads: 1 });
      const net = new Net();
      freeze(net);
      expect(net.trainable).toBe(false);
      unfreeze(net);
      const loss = meanSquaredError();
      const step = createTrainStep({ model: net, loss, optimizer: new SGD({ lr: 0.1 }), compile });
      const before = net.forward(batch.x);
      await new Engine(step).run([batch, batch]);
      await new Engine(createEvalStep({ model: net, loss })).run([batch]);
      net.forward(batch.x, { training: true });
      expect([net.modes, step.isCompiled, net.seen.trainable]).toEqual([
        [false, true, true, false, true],
        compile,
        false,
      ]);
      results.push(net.forward(batch.x));
      expect(results.at(-1).sub(before).abs().max().arraySync()).toBeGreaterThan(0.01);
    }
    expect(results[0].sub(results[1]).abs().max().arraySync()).toBeLessThan(1e-5);
  });

  it('frees what it makes, and can skip its random weights', () => {
    const { numTensors } = tf.memory();
    const net = new Sequential(new Conv2d(2, 3, 3, { padding: 1 }), new BatchNorm(3));
    tf.tidy(() => {
      const x = tf.ones([1, 4, 4, 2]);
      const inside = tf.memory().numTensors;
      expect(net.forward(x, { training: true }).shape).toEqual([1, 4, 4, 3]);
      expect(tf.memory().numTensors).toBe(inside + 1);
    });
    net.dispose();
    expect(tf.memory().numTensors).toBe(numTensors);
    expect(skipInit(() => new Linear(2, 1)).weight.arraySync()).toEqual([[0, 0]]);
    expect(new Embedding(2, 2, { paddingIndex: 1 }).weight.abs().sign().arraySync()).toEqual([
      [1, 1],
      [0, 0],
    ]);
  });

  it('says what does not fit', () => {
    const net = new Net();
    net.out.parent = net;
    expect(() => net.variables).toThrow('lead back to it');
    expect(() => new Linear(3, 2).forward(tf.ones([2, 6]))).toThrow('the size 3, but got the shape [2, 6]');
    expect(() => new Linear(3, undefined)).toThrow('whole numbers');
    expect(() => new Linear(3, 2, { useBias: false })).toThrow('bias');
    expect(() => attention(tf.ones([2, 3]), tf.ones([2, 3]), tf.ones([2, 3]))).toThrow('[batch, heads, time, width]');
  });
});
