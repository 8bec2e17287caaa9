// This file is the only description of the kernels' instructions. `encode.ts` follows it to write plans, and the build
// generates the matching C++ structs from it. Sizes, strides and offsets count elements.

/** A loop can apply these functions, grouped by the type of their last input. kernels/elementwise.h defines them. */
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

/** Each entry becomes a C++ enum, and can be the type of a field. */
export const ENUMS = {
  /** A boolean is an int32 that is 0 or 1. Only state that no program writes is ever kept in 16 bits. */
  ElementType: ['float32', 'int32', 'bfloat16', 'float16'],
  LoopOpKind: ['elementwise', 'load', 'store', 'spread', 'rowSum', 'rowMax', 'crossEntropy', 'sparse', 'dropoutMask'],
  Accumulation: ['sum', 'prod', 'max', 'min'],
} as const;

/**
 * A field of one of these types points at the first element of a view. Each lists the element types that it accepts.
 */
export const ADDRESSES = {
  floats: ['float32'],
  ints: ['int32'],
  words: ['float32', 'int32'],
  weights: ['float32', 'bfloat16', 'float16'],
  data: ENUMS.ElementType,
} as const;

/** Records are structs inside instructions. A field whose type ends in `[]` is a list, and one with `?` is optional. */
export const RECORDS = {
  Axis: { size: 'size', stride: 'size' },
  /** A batch of matrices. Rows and columns may each run over several axes, as the windows of a convolution do. */
  Matrices: { start: 'weights', batch: 'Axis[]', rows: 'Axis[]', columns: 'Axis[]' },
  /** A batch of matrices whose rows are contiguous. */
  Rows: { start: 'words', batch: 'Axis[]', stride: 'size' },
  /** A kernel generates a dropout mask from the two words of a random key, and the rate. */
  Dropout: { key0: 'ints', key1: 'ints', rate: 'floats' },
  /** A stream is a loop operand that is read or written directly in its buffer. */
  Stream: { start: 'words', isPerRow: 'flag' },
  LoopOp: {
    kind: 'LoopOpKind',
    /** An elementwise op has the index of its function in `ELEMENTWISE` here. */
    function: 'size',
    /** A per-row op works on one element for each row, such as the row's sum. */
    isPerRow: 'flag',
    /** The operands are the inputs and then the outputs. Their numbers count the streams first, then the registers. */
    operands: 'size[]',
    /** A `load` or `sparse` op reads this address, and a `store` writes it. */
    view: 'data?',
    axes: 'Axis[]',
  },
  /** The loop adds each block to the register `operand`, and finally sums that register's rows into `result`. */
  ColumnSum: { operand: 'size', columns: 'size', result: 'floats' },
  /** A cursor gives a scan's body one base pointer, which advances with each iteration (turn) and with each thread. */
  Cursor: { start: 'data', perTurn: 'size', perThread: 'size' },
  /**
   * A side is one spatial axis of the frame, which is the padded copy of a picture. The frame has `framed` cells, and
   * the input's cells lie `spacing` apart in it, from `padding` on.
   */
  Side: { input: 'size', framed: 'size', padding: 'size', spacing: 'size' },
  /** A window slides over `[batch, depth, height, width, channels]`. A line is one row of outputs along the width. */
  Windows: {
    threads: 'size',
    batch: 'size',
    channels: 'size',
    z: 'Side',
    y: 'Side',
    x: 'Side',
    lineLength: 'size',
    /** The step is the distance in the frame between neighbouring windows of a line. */
    step: 'size',
    /** Each cell of the window has its offset from the window's corner here. */
    cells: 'size[]',
    /** Each line has the offset in the frame of its first window here. */
    corners: 'size[]',
  },
  /** Winograd cuts a convolution's output into tiles of 2 by 2. A thread takes `block` tiles at a time. */
  Tiling: {
    threads: 'size',
    tiles: 'size',
    block: 'size',
    height: 'size',
    width: 'size',
    channels: 'size',
    outputs: 'size',
  },
  /** Attention and its gradient share these fields. A thread takes `block` queries of one head at a time. */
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
  /** A tensor is read as `[outer, length, inner]`, where `length` is the axis that the op works along. */
  Along: { threads: 'size', outer: 'size', length: 'size', inner: 'size' },
} as const;

/** An instruction with a `failure` field can fail. The run then stops, and returns that field's number. */
export const INSTRUCTIONS = {
  Loop: {
    threads: 'size',
    size: 'size',
    block: 'size',
    columns: 'size',
    registers: 'size',
    streams: 'Stream[]',
    /** These ops give the same result for every block, so each thread runs them only once. */
    invariant: 'LoopOp[]',
    ops: 'LoopOp[]',
    sums: 'ColumnSum[]',
  },
  /**
   * Computes c = a · b + addend. Each thread takes one part of each axis. The depth is the axis that is summed over,
   * and each part of the depth writes a separate c, which a later loop adds up.
   */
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
    /** The kernel computes the logits of this many classes at a time. */
    block: 'size',
    x: 'floats',
    weights: 'Matrices',
    labels: 'ints',
    losses: 'floats',
    dx: 'floats?',
    roundsFactors: 'flag',
  },
  /** The filter must already have Winograd's transform, with the shape `[16, channels, outputs]`. */
  Winograd: { tiling: 'Tiling', x: 'floats', filter: 'floats', bias: 'floats?', y: 'floats' },
  /** Each thread writes a partial sum of the transformed filter's gradient to `parts`. */
  WinogradFilterGrad: { tiling: 'Tiling', x: 'floats', dy: 'floats', parts: 'floats' },
  Depthwise: { windows: 'Windows', x: 'floats', filter: 'floats', y: 'floats' },
  /** Each thread writes a partial sum of the filter's gradient to `parts`. */
  DepthwiseFilterGrad: { windows: 'Windows', x: 'floats', dy: 'floats', parts: 'floats' },
  MaxPool: { windows: 'Windows', x: 'floats', y: 'floats' },
  SumPool: { windows: 'Windows', x: 'floats', y: 'floats' },
  MaxPoolGrad: { windows: 'Windows', x: 'floats', dy: 'floats', dx: 'floats' },
  SumPoolGrad: { windows: 'Windows', dy: 'floats', dx: 'floats' },
  /** The run fails unless all values are in `[low, end)`. Kernels that take indices rely on this check. */
  CheckRange: { failure: 'size', count: 'size', values: 'ints', low: 'size', end: 'size' },
  /** Gathers along the `length` axis of `[batch, outer, length, inner]`, with indices of the shape `[batch, count]`. */
  Gather: { along: 'Along', batch: 'size', count: 'size', x: 'data', indices: 'ints', y: 'words' },
  ScatterAdd: { along: 'Along', count: 'size', rows: 'words', indices: 'ints', y: 'words' },
  /** The kernel first copies x to y, unless they share their memory. */
  ScatterSet: { along: 'Along', count: 'size', x: 'words', rows: 'words', indices: 'ints', y: 'words' },
  /**
   * This is a scatterAdd that leaves most rows zero. `sums` starts with an offset for each row of the result, or 0 for
   * a row of zeros. The summed rows follow, at those offsets.
   */
  SparseSums: { along: 'Along', count: 'size', rows: 'floats', indices: 'ints', sums: 'floats' },
  ArgMax: { along: 'Along', x: 'words', places: 'ints' },
  TopK: { along: 'Along', k: 'size', x: 'words', values: 'words', places: 'ints' },
  Cumulate: { along: 'Along', kind: 'Accumulation', exclusive: 'flag', reverse: 'flag', x: 'words', y: 'words' },
  /** The length must be a power of two. */
  Fft: { along: 'Along', real: 'floats', imag: 'floats', realResult: 'floats', imagResult: 'floats' },
  RandomBits: { threads: 'size', size: 'size', key: 'ints', y: 'ints' },
  /** A scan runs `body` `turns` times, as for an RNN. Each thread takes its own samples, so no thread waits. */
  Scan: { threads: 'size', turns: 'size', cursors: 'Cursor[]', body: 'Instruction[]' },
} as const;

/** The planner and the kernels must agree on these constants. */
export const LIMITS = {
  MAX_THREADS: 256,
  /** A matrix product needs this many elements of a thread's scratch memory, for packed factors and offset tables. */
  PRODUCT_SCRATCH: 272 * 1024,
};

/** Raise this version when a change to the kernels or the planner alters any result, so that a resumed run can warn. */
export const KERNELS_VERSION = '1';
