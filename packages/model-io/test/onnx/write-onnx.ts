import { AttributeType, DataType, encodeModel } from '@x/executor-onnx/internal';

// Shorthands to write small ONNX files.

export const wave = (count, phase = 0) =>
  Array.from({ length: count }, (_, i) => Math.fround(Math.sin(i * i * 0.37 + i + phase * 1.7)));

export const floats = (
  name,
  dims,
  values = wave(
    dims.reduce((a, b) => a * b, 1),
    name.length,
  ),
) => ({
  ...{ name, dims, dataType: DataType.float32 },
  rawData: new Uint8Array(Float32Array.from(values).buffer),
});

export const longs = (name, values) => ({
  ...{ name, dims: Array.isArray(values) ? [values.length] : [], dataType: DataType.int64 },
  rawData: new Uint8Array(BigInt64Array.from([values].flat(), BigInt).buffer),
});

export const port = (name, shape?, elemType = DataType.float32) => ({
  name,
  type: {
    tensorType: {
      elemType,
      shape: shape && {
        dim: shape.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size })),
      },
    },
  },
});

function attribute([name, value]) {
  if (value.refAttrName) return { name, ...value };
  if (typeof value === 'string') return { name, type: AttributeType.string, s: value };
  if (Array.isArray(value)) return { name, type: AttributeType.ints, ints: value };
  if (typeof value === 'object')
    return value.dataType
      ? { name, type: AttributeType.tensor, t: value }
      : { name, type: AttributeType.graph, g: value };
  return Number.isInteger(value)
    ? { name, type: AttributeType.int, i: value }
    : { name, type: AttributeType.float, f: value };
}

/** `node('y = Add x b')`. A dash is an input that is left out. */
export function node(text, attrs = {}, more = {}) {
  const [output, [opType, ...input]] = text.split(' = ').map((side) => side.split(' '));
  return {
    opType,
    output,
    input: input.map((name) => (name === '-' ? '' : name)),
    attribute: Object.entries(attrs).map(attribute),
    ...more,
  };
}

export const graph = (input, nodes, output, initializer = []) => ({
  ...{ input, initializer },
  node: nodes.map((each) => (typeof each === 'string' ? node(each) : each)),
  output: output.map((each) => (typeof each === 'string' ? port(each) : each)),
});

export const file = (body, more = {}) =>
  encodeModel({ irVersion: 8, opsetImport: [{ version: 18 }], graph: body, ...more });

const within = (module, text, attrs?) => node(text, attrs, { name: `/${module}/node` });

/** Embeddings, masked attention, a layer norm and a head, named as the older exporter names them. */
export const encoder = () =>
  graph(
    [port('ids', ['batch', 'length'], DataType.int64), port('mask', ['batch', 'length'], DataType.int64)],
    [
      'shape = Shape ids',
      'length = Gather shape one',
      'places = Range zero length one',
      within('words', 'words = Gather words.weight ids'),
      'where = Gather places.weight places',
      'x = Add words where',
      within('block/query', 'q = MatMul x onnx::MatMul_1'),
      within('block/query', 'query = Add block.query.bias q'),
      node('keys = Transpose x', { perm: [0, 2, 1] }),
      'products = MatMul query keys',
      'scores = Mul products scale',
      node('seen = Cast mask', { to: DataType.bool }),
      'rows = Unsqueeze seen ones',
      'penalty = Where rows nothing lowest',
      'sums = Add scores penalty',
      'shares = Softmax sums',
      within('block', 'attended = MatMul shares x'),
      within('block/norm', 'hidden = LayerNormalization attended block.norm.weight block.norm.bias'),
      'first = Slice hidden zeros ones ones',
      'pooled = Squeeze first ones',
      within('head', 'logits = MatMul pooled onnx::MatMul_2'),
    ],
    [port('logits', ['batch', 2])],
    [
      ...[
        floats('words.weight', [9, 4]),
        floats('places.weight', [12, 4]),
        floats('onnx::MatMul_1', [4, 4]),
        floats('block.query.bias', [4]),
      ],
      ...[floats('block.norm.weight', [4]), floats('block.norm.bias', [4]), floats('onnx::MatMul_2', [4, 2])],
      ...[floats('scale', [], [0.7]), floats('nothing', [], [0]), floats('lowest', [], [-1e9])],
      ...[longs('zero', 0), longs('one', 1), longs('zeros', [0]), longs('ones', [1])],
    ],
  );

/** Convolutions with a batch norm, exported for one picture. */
export const convnet = (pictures = ['batch', 2, 'height', 'width']) =>
  graph(
    [port('pixels', pictures)],
    [
      'centered = Sub pixels mean',
      node('a = Conv centered conv.weight conv.bias', { pads: [1, 1, 1, 1], strides: [2, 2] }),
      'b = BatchNormalization a norm.weight norm.bias norm.running_mean norm.running_var',
      'c = Relu b',
      node('d = MaxPool c', { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] }),
      'e = GlobalAveragePool d',
      'f = Reshape e flat',
      node('logits = Gemm f fc.weight', { transB: 1 }),
    ],
    [port('logits', [pictures[0], 2])],
    [
      ...[
        floats('mean', [2, 1, 1]),
        floats('conv.weight', [3, 2, 3, 3]),
        floats('conv.bias', [3]),
        floats('fc.weight', [2, 3]),
      ],
      ...[
        floats('norm.weight', [3]),
        floats('norm.bias', [3]),
        floats('norm.running_mean', [3]),
        floats('norm.running_var', [3], [1, 2, 3]),
      ],
      longs('flat', [typeof pictures[0] === 'number' ? pictures[0] : -1, 3]),
    ],
  );

export const tokens = (tf, rows, length) => ({
  ids: tf.tensor(
    Array.from({ length: rows * length }, (_, i) => (i * 7) % 9),
    [rows, length],
    'int32',
  ),
  mask: tf.tensor(
    Array.from({ length: rows * length }, (_, i) => Number(i % length < length - (Math.floor(i / length) % 2))),
    [rows, length],
    'int32',
  ),
});
