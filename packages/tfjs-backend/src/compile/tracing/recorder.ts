import * as tf from '@tensorflow/tfjs';
import { DType, nativeBackend, type OpAttribute } from '../../native/binding.ts';
import { nodeDifference } from './differences.ts';
import { evaluate } from './evaluate.ts';
import { Obstacles } from './obstacles.ts';
import type { Source, Trace, TraceNode, Value } from './trace.ts';

type Layout = { shape: number[]; dtype: number };
/** The addon's wrapper for the few op inputs that must be 64-bit integers. */
type Int64Scalar = { valueArray: Int32Array };

/** The backend never deletes a negative handle. */
const NO_HANDLE = -1;
const MAX_CONSTANT_BYTES = 256 * 2 ** 20;
const SHAPE_DEPENDS_ON_VALUES = /^(Where|Unique|NonMaxSuppression|Bincount|SparseFill|SparseSegment|SparseReshape)/;

/**
 * Writes down the TensorFlow ops of one run of a step. Variables are not changed: what the step assigns is kept aside.
 *
 * Given an earlier trace, it starts as a rehearsal: ops are compared with that trace and not run, which makes a check
 * cheap. At the first surprise it computes what it skipped, and the step goes on for real.
 */
export class Recorder {
  readonly trace: Trace = {
    nodes: [],
    results: [],
    writes: new Map(),
    fusedUpdates: [],
    assumptions: [],
    captured: [],
  };
  /** Why no graph can stand for this step. */
  obstacle: string | undefined;
  /** How this run differs from the earlier trace. */
  difference: string | undefined;
  /** Whether the run made variables or cached tensors, which later runs will not make again. */
  didSetUp = false;
  /** The tensors that stand in for variables during the run. */
  readonly standIns = new Map<tf.Variable, tf.Tensor>();
  readonly values = new Map<object, Value>();

  readonly #backend = nativeBackend();
  readonly #args: readonly tf.Tensor[];
  readonly #earlier: Trace | undefined;
  #rehearsing: boolean;
  #constantBytes = 0;

  constructor(args: readonly tf.Tensor[], earlier?: Trace) {
    this.#args = args;
    this.#earlier = earlier;
    this.#rehearsing = earlier !== undefined;
  }

  argument(position: number): tf.Tensor {
    const { shape, dtype } = this.#args[position]!;
    return this.#source({ kind: 'argument', position }, [{ shape, dtype: DType[dtype] }])[0]!;
  }

  live(kind: 'numbers' | 'seed', read: () => number[]): tf.Tensor[] {
    const current = read();
    const layouts =
      kind === 'seed' ? [{ shape: [2], dtype: DType.int32 }] : current.map(() => ({ shape: [], dtype: DType.float32 }));
    return this.#source({ kind, read, current }, layouts);
  }

  standIn(variable: tf.Variable): tf.Tensor {
    let tensor = this.standIns.get(variable);
    if (!tensor) {
      const { shape, dtype, trainable } = variable;
      tensor = tf.keep(this.#source({ kind: 'variable', variable }, [{ shape, dtype: DType[dtype] }])[0]!);
      this.standIns.set(variable, tensor);
      this.trace.assumptions.push(() => variable.trainable === trainable && !variable.isDisposed);
    }
    return tensor;
  }

  assign(variable: tf.Variable, tensor: tf.Tensor): void {
    const previous = this.standIn(variable);
    this.trace.writes.set(variable, this.valueOf(tensor));
    const next = tf.engine().makeTensorFromTensorInfo(tensor);
    this.#backend.incRef(next.dataId);
    this.standIns.set(variable, tf.keep(next));
    previous.dispose();
  }

  op(op: string, attributes: OpAttribute[], inputs: (tf.TensorInfo | Int64Scalar)[], count: number): tf.Tensor[] {
    const values = inputs.map((input) =>
      'valueArray' in input ? this.#constant(input.valueArray, { shape: [], dtype: DType.int64 }) : this.valueOf(input),
    );
    const node = this.#node({ kind: 'op', op, attributes }, values, []);
    if (node.varies && SHAPE_DEPENDS_ON_VALUES.test(op)) this.obstacle ??= Obstacles.shapeFromValues(op);
    this.#compare(node);
    const handles = this.#rehearsing
      ? this.#earlier!.nodes[node.id]!.outputs.map(({ shape, dtype }) => ({ id: NO_HANDLE, shape: [...shape], dtype }))
      : this.#backend.binding.executeOp(
          op,
          attributes,
          this.#backend.getInputTensorIds(inputs as tf.TensorInfo[]),
          count,
        );
    node.outputs = handles.map(({ shape, dtype }, index) => ({ node, index, shape, dtype }));
    this.trace.nodes.push(node);
    return this.#wrap(
      node,
      handles.map(({ id }) => id),
    );
  }

  /** The step wants a tensor's numbers in JavaScript. */
  read(dataId: object): void {
    const node = this.values.get(dataId)?.node;
    if (!node || node.kind === 'constant') return;
    if (node.varies) this.obstacle ??= Obstacles.read();
    this.endRehearsal();
  }

  /** A tensor that no recorded op made is a constant: one from before the step, or one made of JavaScript numbers. */
  valueOf({ dataId }: tf.TensorInfo): Value {
    let value = this.values.get(dataId);
    if (!value) {
      const { shape, dtype, values, id } = this.#backend.tensorMap.get(dataId);
      const known = this.#earlier?.nodes[this.trace.nodes.length];
      let data: tf.TypedArray;
      if (dtype === DType.string) {
        this.obstacle ??= Obstacles.strings;
        this.endRehearsal();
        data = new Uint8Array();
      } else if (known?.kind === 'constant' && known.dataId === dataId) data = known.data;
      else data = values ? (values as tf.TypedArray).slice() : this.#backend.binding.tensorDataSync(id);
      value = this.#constant(data, { shape, dtype }, dataId);
      this.values.set(dataId, value);
    }
    return value;
  }

  /** Computes all that the rehearsal skipped, and gives the tensors that are still alive their data. */
  endRehearsal(): void {
    if (!this.#rehearsing) return;
    this.#rehearsing = false;
    const handles = new Map<Value, number>();
    try {
      for (const node of this.trace.nodes) {
        const inputs = node.inputs.map((input) => handles.get(input)!);
        evaluate(node, inputs, this.#args).forEach((id, index) => handles.set(node.outputs[index]!, id));
      }
      for (const [dataId, value] of this.values) {
        if (value.node.kind === 'constant' || !this.#backend.tensorMap.has(dataId)) continue;
        this.#backend.tensorMap.get(dataId).id = handles.get(value)!;
        handles.delete(value);
      }
    } finally {
      for (const id of handles.values()) this.#backend.binding.deleteTensor(id);
    }
  }

  #constant(data: tf.TypedArray, layout: Layout, dataId?: object): Value {
    this.#constantBytes += data.byteLength;
    if (this.#constantBytes > MAX_CONSTANT_BYTES) this.obstacle ??= Obstacles.largeConstants(MAX_CONSTANT_BYTES);
    const node = this.#node({ kind: 'constant', data, dataId }, [], [layout]);
    this.#compare(node);
    this.trace.nodes.push(node);
    return node.outputs[0]!;
  }

  #source(source: Source, layouts: Layout[]): tf.Tensor[] {
    const node = this.#node(source, [], layouts);
    this.#compare(node);
    this.trace.nodes.push(node);
    return this.#wrap(node, this.#rehearsing ? layouts.map(() => NO_HANDLE) : evaluate(node, [], this.#args));
  }

  #node(source: Source, inputs: Value[], layouts: Layout[]): TraceNode {
    const varies = source.kind === 'op' ? inputs.some(({ node }) => node.varies) : source.kind !== 'constant';
    const node: TraceNode = Object.assign(source, { id: this.trace.nodes.length, inputs, outputs: [], varies });
    node.outputs = layouts.map(({ shape, dtype }, index) => ({ node, index, shape, dtype }));
    return node;
  }

  #compare(node: TraceNode): void {
    if (!this.#earlier || this.difference) return;
    this.difference = nodeDifference(node, this.#earlier.nodes[node.id]);
    if (this.difference) this.endRehearsal();
  }

  #wrap(node: TraceNode, handles: number[]): tf.Tensor[] {
    return node.outputs.map((value, index) => {
      const tensor = this.#backend.createOutputTensor({ id: handles[index]!, shape: value.shape, dtype: value.dtype });
      this.values.set(tensor.dataId, value);
      return tensor;
    });
  }
}
