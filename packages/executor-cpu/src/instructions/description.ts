// The instruction set of the kernels. This is the only description of it: `encode.ts` writes plans by it, and the build
// makes the C++ structs that read them from it. Sizes, strides and offsets count elements.

/** The functions that a loop can apply to each element, by the type of their last input. kernels/elementwise.h defines them. */
export const ELEMENTWISE = {
  float32: [
    ...['neg', 'abs', 'sign', 'floor', 'round', 'exp', 'expm1', 'log', 'log1p', 'sqrt', 'sin', 'cos', 'tanh'],
    ...['sigmoid', 'erf', 'add', 'sub', 'mul', 'div', 'floorDiv', 'mod', 'pow', 'max', 'min', 'atan2'],
    ...['equal', 'less', 'lessEqual', 'select', 'toInt32', 'toBool', 'addProduct', 'subProduct'],
    ...['relu', 'relu6', 'reluGrad', 'relu6Grad', 'tanhGrad', 'sigmoidGrad', 'gelu', 'geluGrad', 'adam'],
  ],
  int32: [
    ...['neg', 'abs', 'sign', 'add', 'sub', 'mul', 'floorDiv', 'mod', 'pow', 'max', 'min', 'and', 'xor', 'mulHigh'],
    ...['equal', 'less', 'lessEqual', 'select', 'toFloat32', 'toInt32', 'toBool'],
  ],
};

/** Each is a choice among names. */
export const ENUMS = {
  /** A boolean is an int32 that is 0 or 1. Only state that no program writes is ever kept in 16 bits. */
  ElementType: ['float32', 'int32', 'bfloat16', 'float16'],
  LoopOpKind: ['elementwise', 'load', 'store', 'spread', 'rowSum', 'rowMax', 'crossEntropy', 'sparse', 'dropoutMask'],
  Accumulation: ['sum', 'prod', 'max', 'min'],
} as const;

/** Each points at the first element of a view, and allows these types of element. */
export const ADDRESSES = {
  floats: ['float32'],
  ints: ['int32'],
  words: ['float32', 'int32'],
  weights: ['float32', 'bfloat16', 'float16'],
  data: ENUMS.ElementType,
} as const;

/** The parts of instructions. A field's type that ends in `[]` is a list, and one that ends in `?` may be left out. */
export const RECORDS = {
  Axis: { size: 'size', stride: 'size' },
  /** A batch of matrices. Rows and columns may each run over several axes, as the windows of a convolution do. */
  Matrices: { start: 'weights', batch: 'Axis[]', rows: 'Axis[]', columns: 'Axis[]' },
  /** A batch of matrices whose rows are contiguous. */
  Rows: { start: 'words', batch: 'Axis[]', stride: 'size' },
  /** Where a dropout mask is drawn from. */
  Dropout: { key0: 'ints', key1: 'ints', rate: 'floats' },
  /** An operand of a loop that is read or written where it lies. */
  Stream: { start: 'words', isPerRow: 'flag' },
  LoopOp: {
    kind: 'LoopOpKind',
    /** Its place in `ELEMENTWISE`, if that is its kind. */
    function: 'size',
    /** Whether it works on one element for each row. */
    isPerRow: 'flag',
    /** Its inputs and then its outputs, numbered through the streams and then the registers. */
    operands: 'size[]',
    /** What it loads or stores. */
    view: 'data?',
    axes: 'Axis[]',
  },
  /** A register that each block is added to. In the end its rows are added up. */
  ColumnSum: { operand: 'size', columns: 'size', result: 'floats' },
  /** One of the bases of a scan's body, and how it moves from turn to turn and from thread to thread. */
  Cursor: { start: 'data', perTurn: 'size', perThread: 'size' },
  /** One spatial axis. The input's cells lie `spacing` apart in a frame of `framed` cells, from `padding` on. */
  Side: { input: 'size', framed: 'size', padding: 'size', spacing: 'size' },
  /** A window that slides over `[batch, depth, height, width, channels]`. A line is the places along the width. */
  Windows: {
    threads: 'size',
    batch: 'size',
    channels: 'size',
    z: 'Side',
    y: 'Side',
    x: 'Side',
    lineLength: 'size',
    /** From one place of a line to the next, in the frame. */
    step: 'size',
    /** Where each cell of the window is, from its corner. */
    cells: 'size[]',
    /** Where each line's first corner is in the frame. */
    corners: 'size[]',
  },
  /** The outputs of a convolution, cut into tiles of 2 by 2. A thread takes `block` of them at a time. */
  Tiling: {
    threads: 'size',
    tiles: 'size',
    block: 'size',
    height: 'size',
    width: 'size',
    channels: 'size',
    outputs: 'size',
  },
  /** What attention and its gradient share. A thread takes `block` queries of one head at a time. */
  Heads: {
    threads: 'size',
    count: 'size',
    queries: 'size',
    keys: 'size',
    width: 'size',
    valueWidth: 'size',
    block: 'size',
    scale: 'number',
    causal: 'flag',
    query: 'Rows',
    key: 'Rows',
    value: 'Rows',
    penalty: 'Rows?',
    dropout: 'Dropout?',
  },
  /** An axis of a value that is seen as `[outer, length, inner]`. */
  Along: { threads: 'size', outer: 'size', length: 'size', inner: 'size' },
} as const;

/** An instruction with a `failure` can fail, and then stops the program with that number. */
export const INSTRUCTIONS = {
  Loop: {
    threads: 'size',
    size: 'size',
    block: 'size',
    columns: 'size',
    registers: 'size',
    streams: 'Stream[]',
    /** These give the same for each block, and run once. */
    invariant: 'LoopOp[]',
    ops: 'LoopOp[]',
    sums: 'ColumnSum[]',
  },
  /** c = a · b + addend. Each thread takes one part of each axis, and each part of the depth has a c of its own. */
  MatMul: {
    count: 'size',
    rows: 'size',
    columns: 'size',
    depth: 'size',
    batchParts: 'size',
    rowParts: 'size',
    columnParts: 'size',
    depthParts: 'size',
    a: 'Matrices',
    b: 'Matrices',
    c: 'Matrices',
    addend: 'Matrices?',
    /** Whether the factors may be rounded to bfloat16. */
    roundsFactors: 'flag',
  },
  IntMatMul: { count: 'size', rows: 'size', columns: 'size', depth: 'size', a: 'ints', b: 'ints', c: 'ints' },
  Transpose: { threads: 'size', count: 'size', rows: 'size', columns: 'size', from: 'Rows', to: 'Rows' },
  Attention: { heads: 'Heads', y: 'Rows' },
  AttentionGrad: { heads: 'Heads', dy: 'Rows', dQuery: 'Rows', dKey: 'Rows', dValue: 'Rows' },
  /** The cross-entropy of the logits `x · weights`, and its gradient for x. A row with a negative label is skipped. */
  LinearCrossEntropy: {
    threads: 'size',
    rows: 'size',
    width: 'size',
    classes: 'size',
    /** So many classes are scored at a time. */
    block: 'size',
    x: 'floats',
    weights: 'Matrices',
    labels: 'ints',
    losses: 'floats',
    dx: 'floats?',
    roundsFactors: 'flag',
  },
  /** The filter is transformed already, to `[16, channels, outputs]`. */
  Winograd: { tiling: 'Tiling', x: 'floats', filter: 'floats', bias: 'floats?', y: 'floats' },
  /** It gives a part of the transformed filter's gradient for each thread. */
  WinogradFilterGrad: { tiling: 'Tiling', x: 'floats', dy: 'floats', parts: 'floats' },
  Depthwise: { windows: 'Windows', x: 'floats', filter: 'floats', y: 'floats' },
  /** It gives a part of the gradient for each thread. */
  DepthwiseFilterGrad: { windows: 'Windows', x: 'floats', dy: 'floats', parts: 'floats' },
  MaxPool: { windows: 'Windows', x: 'floats', y: 'floats' },
  SumPool: { windows: 'Windows', x: 'floats', y: 'floats' },
  MaxPoolGrad: { windows: 'Windows', x: 'floats', dy: 'floats', dx: 'floats' },
  SumPoolGrad: { windows: 'Windows', dy: 'floats', dx: 'floats' },
  /** It fails unless all values are from `low` up to `end`. The kernels that take indices trust that this has run. */
  CheckRange: { failure: 'size', count: 'size', values: 'ints', low: 'size', end: 'size' },
  /** It takes from `[batch, outer, length, inner]` by indices `[batch, count]`. */
  Gather: { along: 'Along', batch: 'size', count: 'size', x: 'data', indices: 'ints', y: 'words' },
  ScatterAdd: { along: 'Along', count: 'size', rows: 'words', indices: 'ints', y: 'words' },
  /** Where y does not lie in the place of x, it is first copied from there. */
  ScatterSet: { along: 'Along', count: 'size', x: 'words', rows: 'words', indices: 'ints', y: 'words' },
  /** A scatterAdd in which most rows get nothing: for each row, where its sum is or 0, and then the sums. */
  SparseSums: { along: 'Along', count: 'size', rows: 'floats', indices: 'ints', sums: 'floats' },
  ArgMax: { along: 'Along', x: 'words', places: 'ints' },
  TopK: { along: 'Along', k: 'size', x: 'words', values: 'words', places: 'ints' },
  Cumulate: { along: 'Along', kind: 'Accumulation', exclusive: 'flag', reverse: 'flag', x: 'words', y: 'words' },
  /** The length is a power of two. */
  Fft: { along: 'Along', real: 'floats', imag: 'floats', realResult: 'floats', imagResult: 'floats' },
  RandomBits: { threads: 'size', size: 'size', key: 'ints', y: 'ints' },
  /** Each thread takes some samples of the batch through all the turns, and waits for no other. */
  Scan: { threads: 'size', turns: 'size', cursors: 'Cursor[]', body: 'Instruction[]' },
} as const;

/** What the planner and the kernels must agree on besides. */
export const LIMITS = {
  MAX_THREADS: 256,
  /** So much of a thread's scratch memory serves a matrix product, for its packed factors and its offsets. */
  PRODUCT_SCRATCH: 272 * 1024,
};

/** It is raised when a change to the kernels or the planner changes results' bits, so that a resume can say so. */
export const KERNELS_VERSION = '1';
