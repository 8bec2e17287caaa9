import { GroupNormalization, MultiHeadAttention, PositionEmbedding, RmsNormalization } from '@x/tfjs-backend';
import { addLora, importOnnx } from '../../src/index.ts';
import { convnet, encoder, file, floats, graph, longs, node, port, tokens, wave } from './write-onnx.ts';

/** Each gives a model, what its file's inputs must be, inputs of several sizes, and maybe options. */
export function exportCases(tf) {
  const { layers } = tf;
  const values = (...shape) => tf.tensor(wave(shape.reduce((a, b) => a * b)), shape);
  const ids = (...shape) => tokens(tf, ...shape).ids.toFloat();
  const chain = (shape, ...parts) => {
    const x = tf.input({ shape, name: 'x' });
    return tf.model({ inputs: x, outputs: parts.reduce((y, layer) => layer.apply(y), x) });
  };
  const texts = [tokens(tf, 1, 1), tokens(tf, 3, 12), tokens(tf, 2, 4)];
  const byTokens = ['ids int64 batch,length', 'mask int64 batch,length'];

  const decoder = () =>
    importOnnx(
      file(
        graph(
          [port('x', ['batch', 'length', 2]), port('past', ['batch', 'past', 2]), port('mask', ['batch', 'total', 2])],
          [
            'k = MatMul x w',
            node('present = Concat past k', { axis: 1 }),
            'seen = Mul present mask',
            'y = ReduceMean seen time',
          ],
          [port('y', ['batch', 1, 2]), port('present', ['batch', 'total', 2])],
          [floats('w', [2, 2]), longs('time', [1])],
        ),
      ),
    );
  const cached = (now, past) => ({ x: values(2, now, 2), past: values(2, past, 2), mask: values(2, past + now, 2) });
  const withCache = (total) => ['x float batch,length,2', 'past float batch,past,2', `mask float batch,${total},2`];

  return {
    dense: () => [
      chain(
        [3],
        layers.dense({ units: 4, activation: 'relu' }),
        layers.batchNormalization(),
        layers.dropout({ rate: 0.5 }),
        layers.softmax(),
      ),
      ['x float batch,3'],
      [values(1, 3), values(5, 3)],
    ],
    'convolutions at any size': () => [
      chain(
        [null, null, 2],
        layers.conv2d({ filters: 4, kernelSize: 3, strides: 2, padding: 'same' }),
        new GroupNormalization({ groups: 2 }),
        layers.maxPooling2d({ poolSize: 2, padding: 'same' }),
        layers.conv2dTranspose({ filters: 3, kernelSize: 3, strides: 2, padding: 'same' }),
        layers.upSampling2d({ interpolation: 'bilinear' }),
        layers.upSampling2d({}),
      ),
      ['x float batch,axis_1,axis_2,2'],
      [values(1, 8, 9, 2), values(2, 7, 6, 2)],
    ],
    'strided conv1d': () => [
      chain(
        [null, 2],
        layers.conv1d({ filters: 3, kernelSize: 3, strides: 2, padding: 'same' }),
        layers.conv1d({ filters: 3, kernelSize: 2, strides: 3 }),
        layers.globalAveragePooling1d(),
      ),
      ['x float batch,length,2'],
      [values(1, 4, 2), values(2, 15, 2), values(3, 20, 2)],
    ],
    'masked recurrence': () => [
      chain(
        [null],
        layers.embedding({ inputDim: 9, outputDim: 4, maskZero: true }),
        layers.bidirectional({ layer: layers.lstm({ units: 3, returnSequences: true }) }),
        layers.gru({ units: 2 }),
      ),
      ['x float batch,length'],
      [ids(1, 1), ids(2, 11)],
    ],
    'causal attention': () => [
      chain(
        [null],
        layers.embedding({ inputDim: 9, outputDim: 4 }),
        new PositionEmbedding({ maxLength: 8 }),
        new MultiHeadAttention({ numHeads: 2, causal: true }),
        new RmsNormalization(),
        layers.dense({ units: 9, activation: 'gelu' }),
      ),
      ['x float batch,length'],
      [ids(1, 1), ids(3, 8), ids(2, 2)],
    ],
    'two lengths': () => {
      const inputs = ['a', 'b'].map((name) => tf.input({ shape: [null, 2], name }));
      const outputs = [
        layers.concatenate({ axis: 1, name: 'joined' }).apply(inputs),
        layers.dot({ axes: 2, name: 'products' }).apply(inputs),
      ];
      return [
        tf.model({ inputs, outputs }),
        ['a float batch,a_length,2', 'b float batch,b_length,2'],
        [{ a: values(2, 3, 2), b: values(2, 5, 2) }],
      ];
    },
    'a Sequential that has never run': () => [
      tf.sequential({ layers: [layers.dense({ units: 2, inputShape: [3], name: 'first' })] }),
      ['first_input float batch,3'],
      [values(2, 3)],
    ],
    'a layer with several outputs': () => [
      chain([null, 2], layers.lstm({ units: 2, returnState: true })),
      ['x float batch,length,2'],
      [values(2, 3, 2)],
    ],
    'an imported encoder': async () => [await importOnnx(file(encoder())), byTokens, texts],
    'an imported convnet': async () => [
      await importOnnx(file(convnet())),
      ['pixels float batch,2,height,width'],
      [values(1, 2, 8, 9), values(3, 2, 13, 6)],
    ],
    'an imported model that resizes and pools': async () => {
      const nodes = [
        node('large = Resize x - scales', { mode: 'linear' }),
        node('y = AveragePool large', { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1], ceil_mode: 1 }),
      ];
      const ports = ['x', 'y'].map((name) => port(name, ['batch', 1, `${name}_height`, `${name}_width`]));
      const model = await importOnnx(
        file(graph([ports[0]], nodes, [ports[1]], [floats('scales', [4], [1, 1, 1.5, 1.5])])),
      );
      return [model, ['x float batch,1,x_height,x_width'], [values(1, 1, 3, 5), values(2, 1, 6, 9)]];
    },
    'an imported model with a branch and a loop': async () => {
      const flag = (name) => port(name, [], 9);
      const turn = graph(
        [port('i', [], 7), flag('goes'), port('h', ['batch', 2])],
        ['next = MatMul h w'],
        [flag('goes'), port('next', ['batch', 2])],
      );
      const branch = (text) => graph([], [text], [port('z', ['batch', 2])]);
      const nodes = [
        node('turned = Loop three - x', { body: turn }),
        'size = Size x',
        'isLarge = Greater size three',
        node('y = If isLarge', { then_branch: branch('z = Neg turned'), else_branch: branch('z = Abs turned') }),
      ];
      const body = graph(
        [port('x', ['batch', 2])],
        nodes,
        [port('y', ['batch', 2])],
        [floats('w', [2, 2]), longs('three', 3)],
      );
      return [await importOnnx(file(body)), ['x float batch,2'], [values(1, 2), values(3, 2)]];
    },
    'a cut of an imported model': async () => [
      (await importOnnx(file(encoder()))).cut(['hidden', 'seen']),
      byTokens,
      texts,
    ],
    'an imported decoder with a cache': async () => [await decoder(), withCache('total'), [cached(1, 9), cached(4, 1)]],
    'the same with LoRA': async () => {
      const lora = addLora(await decoder(), { match: /w/, rank: 1 });
      for (const factor of Object.values(lora.adapters)) factor.assign(values(...factor.shape));
      return [lora, withCache('past + length'), [cached(1, 9), cached(4, 1)], { example: cached(5, 3) }];
    },
    "a function with an imported model's variables": async () => {
      const { variables, forward } = await importOnnx(file(encoder()));
      return [{ variables, forward: (x) => forward(x).neg() }, byTokens, texts, { example: texts[2] }];
    },
    LoRA: async () => {
      const lora = addLora(await importOnnx(file(encoder())), { match: /query\.weight/, rank: 2 });
      for (const factor of Object.values(lora.adapters)) factor.assign(values(...factor.shape));
      return [lora, byTokens, texts, { example: texts[2] }];
    },
    'a function of its sizes': () => {
      const [w, table] = [tf.variable(values(2, 3)), values(2000, 3)];
      function forward(x) {
        const length = x.shape[1];
        const y = x.matMul(w).add(table.slice(0, length)).div(Math.sqrt(length));
        return {
          last: y.gather([length - 1], 1),
          mean: y
            .mul(tf.range(0, length).expandDims(1))
            .add(tf.ones([length, 1]))
            .sum(1)
            .mul(1 / length),
        };
      }
      return [
        { variables: { w }, forward },
        ['input float batch,length,2'],
        [values(1, 1, 2), values(3, 9, 2)],
        { example: values(2, 4, 2) },
      ];
    },
    'a function of fixed features': () => {
      const w = tf.variable(values(5, 2));
      return [
        { variables: [w], forward: (x) => x.matMul(w) },
        ['input float batch,5'],
        [values(3, 5)],
        { example: { data: new Float32Array(5), shape: [1, 5] } },
      ];
    },
    'a function that branches on the length': () => [
      { variables: [], forward: (x) => (x.shape[1] > 8 ? x.neg() : x.square()) },
      ['input float batch,6'],
      [values(3, 6)],
      { example: values(1, 6) },
    ],
  };
}

/** A model's input and output, as records by the names in its file. */
export function predict(tf, model, x, { inputs, outputs }) {
  const isLayers = model instanceof tf.LayersModel;
  const y = isLayers
    ? model.predict(x instanceof tf.Tensor ? x : Object.values(x))
    : model.forward(x, { training: false });
  const named = (ports, value) =>
    Object.fromEntries(
      ports.map(({ name }, place) => [name, value instanceof tf.Tensor ? value : (value[name] ?? value[place])]),
    );
  return { x: named(inputs, x), y: named(outputs, y) };
}

export function asArrays({ x, y }) {
  const arrays = (tensors) =>
    Object.fromEntries(
      Object.entries(tensors).map(([name, each]) => [name, { data: [...each.dataSync()], shape: each.shape }]),
    );
  return { x: arrays(x), y: arrays(y) };
}
