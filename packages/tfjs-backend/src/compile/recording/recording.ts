import * as tf from '@tensorflow/tfjs';
import { allocate, Builder, sizeOf, type Attrs, type DType, type Elements, type Type, type Value } from '@x/graph';
import { offTape } from '@x/tfjs-patches/internal';
import { Evaluation } from './evaluation.ts';
import {
  GRAPH_BACKEND,
  graphBackend,
  isPlaceholder,
  onBackend,
  type Backend,
  type Listener,
  Placeholder,
} from './graph-backend.ts';
import { FallbackReasons } from './fallback-reasons.ts';
import { PseudoOp, type TraceNode, type Traced } from './trace.ts';

/**
 * A tensor is "captured" if the step uses it but neither made it nor got it as an argument. One with up to this many
 * elements is fed on each call, and a larger one is kept in a buffer of the executor.
 */
const MAX_FED_CAPTURE = 4096;

/**
 * Where a skipped region gets its feeds: the fixed elements of one feed, or a function that reads live feeds afresh.
 */
export type FeedSource = Elements | (() => Elements[]);

/** A variable's traced values: `first` at the call's start and `now` after assignments. `data` stands for `now`. */
export interface Binding {
  first: Traced;
  now: Traced;
  data: Placeholder;
}

let current: Recording | undefined;

/** The call that is being recorded now, if any. */
export const recording = (): Recording | undefined => current;

/** One call of a step, run on tensors without values. It changes no variable. */
export class Recording extends Builder implements Listener {
  /** The latest node of this call's trace. */
  node: TraceNode;
  /** The elements of this call's feeds, in the order of their `#feed` nodes. */
  readonly feeds: Elements[] = [];
  /** Where the feeds came from, so that a cached region can supply them again. Skipped regions add nothing here. */
  readonly feedSources: FeedSource[] = [];
  /** The traced values of the captured tensors, by `dataId`. A tensor shares its data with its reshapes. */
  readonly #captures = new Map<object, Traced[]>();
  captureCount = 0;
  /** The captured tensors that are too large to feed, in the order of their `#captured` nodes. */
  readonly captured: tf.Tensor[] = [];
  readonly variables = new Map<tf.Variable, Binding>();
  readonly alive = new Set<Placeholder>();
  /** These functions take back the call's side effects, such as an optimizer's step count, if the call fails. */
  readonly undo: (() => void)[] = [];
  /** These functions run when the call is over, whether or not it failed. */
  readonly afterwards: (() => void)[] = [];
  /** Why this call must fall back to eager execution, if it must. */
  fallbackReason: string | undefined;
  /** Whether a skippable region is being recorded. Regions do not nest, so inner ones then run in full. */
  isInRegion = false;
  /**
   * Runs the cached graph that ends at `end` on these feeds. It gives undefined if that graph cannot be run right now.
   */
  rerun: ((end: TraceNode, feedSources: readonly FeedSource[]) => Elements[] | undefined) | undefined;
  readonly real: Backend = { backendName: tf.engine().backendName, backendInstance: tf.backend() };
  #evaluation: Evaluation | undefined;

  constructor(root: TraceNode) {
    super();
    this.node = root;
  }

  record<Result>(body: () => Result): Result {
    return this.#switch(this, { backendName: GRAPH_BACKEND, backendInstance: graphBackend }, body);
  }

  /** Runs `body` on the real backend, where neither the trace nor the gradient tape sees it. */
  suspend<Result>(body: () => Result): Result {
    return this.#switch(undefined, this.real, () => offTape(body));
  }

  apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Traced[] {
    this.node = this.node.next(op, inputs as Traced[], attrs, this.origin);
    return this.node.outputs as Traced[];
  }

  /** Feeds a setting of an op, such as a clipping bound, so that changing it needs no new graph. */
  number(value: number, dtype: DType = 'float32'): Traced {
    const type = { dtype, shape: [] };
    return this.feed(type, allocate(type).fill(dtype === 'bool' ? Number(Boolean(value)) : value));
  }

  feed({ dtype, shape }: Type, elements: Elements, isDynamic = false): Traced {
    this.feeds.push(elements);
    this.feedSources.push(elements);
    return this.apply(PseudoOp.feed, [], { dtype, shape, isDynamic })[0]!;
  }

  /** Adds live feeds: `source` is asked for their elements on every call, even if the code around them is skipped. */
  live({ dtype, shape }: Type, source: () => Elements[]): tf.Tensor[] {
    this.feedSources.push(source);
    return source().map((elements) => {
      this.feeds.push(elements);
      return this.tensor(this.apply(PseudoOp.feed, [], { dtype, shape, isDynamic: false })[0]!, elements);
    });
  }

  /** Adds the feeds of a skipped region, whose nodes are in the trace already. */
  feedFrom(feedSources: readonly FeedSource[]): void {
    for (const source of feedSources) {
      if (typeof source === 'function') this.feeds.push(...source());
      else this.feeds.push(source);
    }
  }

  /** Feeds an argument of the step. Its elements are not copied, so they must not change until the call is over. */
  argument(type: Type, elements: Elements): tf.Tensor {
    return this.tensor(this.feed(type, elements, true), elements);
  }

  tensor(value: Value, elements?: Elements): tf.Tensor {
    const dataId = graphBackend.hold(value as Traced, elements);
    return tf
      .engine()
      .makeTensorFromTensorInfo({ dataId, shape: value.shape as number[], dtype: value.dtype }, graphBackend);
  }

  traced({ dataId, dtype, shape }: tf.TensorInfo): Traced {
    if (dtype === 'string') throw new TypeError('A graph has no strings.');
    if (isPlaceholder(dataId)) return dataId.value!;
    const views = this.#captures.get(dataId) ?? [];
    let value = views.find((view) => view.dtype === dtype && tf.util.arraysEqual(view.shape as number[], shape));
    if (value) return value;
    const data = tf.engine().state.tensorInfo.get(dataId);
    if (!data) throw new Error('Tensor is disposed.');
    if (sizeOf(shape) <= MAX_FED_CAPTURE)
      value = this.feed({ dtype, shape }, (data.backend.readSync(dataId) as Elements).slice());
    else {
      value = this.apply(PseudoOp.captured, [], { dtype, shape })[0]!;
      // The recording takes a reference of its own, because the step may dispose of the tensor before the graph has
      // run.
      data.backend.incRef(dataId);
      const kept = tf.keep(tf.engine().makeTensorFromTensorInfo({ dataId, dtype, shape }, data.backend));
      this.captured.push(kept);
    }
    this.#captures.set(dataId, [...views, value]);
    this.captureCount++;
    return value;
  }

  binding(variable: tf.Variable): Binding {
    let binding = this.variables.get(variable);
    if (!binding) {
      variable.throwIfDisposed();
      const [first] = this.apply(PseudoOp.variable, [], {
        dtype: variable.dtype,
        shape: variable.shape,
        variable,
        isDynamic: true,
      });
      this.variables.set(variable, (binding = { first: first!, now: first!, data: new Placeholder(first) }));
    }
    return binding;
  }

  assign(variable: tf.Variable, tensor: tf.Tensor): void {
    const now = this.traced(tensor);
    const { first } = this.binding(variable);
    this.apply(PseudoOp.assign, [first, now]);
    this.variables.set(variable, { first, now, data: new Placeholder(now) });
  }

  /**
   * Computes a value for `dataSync`. If it depends on an argument or a variable, the call falls back to eager
   * execution.
   */
  read(value: Traced): Elements {
    if (value.node.isDynamic) this.fallbackReason ??= FallbackReasons.read();
    return this.compute([value])[0]!.dataSync().slice() as Elements;
  }

  /** Computes values eagerly. The tensors last until `close`. */
  compute(values: readonly Traced[]): tf.Tensor[] {
    return this.suspend(() => (this.#evaluation ??= new Evaluation(this)).compute(values));
  }

  close(): void {
    this.#evaluation?.dispose();
    tf.dispose(this.captured);
    for (const action of this.afterwards) action();
  }

  #switch<Result>(to: Recording | undefined, backend: Backend, body: () => Result): Result {
    const [outer, listener] = [current, graphBackend.listener];
    current = to;
    graphBackend.listener = to ?? listener;
    try {
      return onBackend(backend, body);
    } finally {
      current = outer;
      graphBackend.listener = listener;
    }
  }
}

/** Runs `body` eagerly even inside a recorded step: for set-up that must happen once and not on every call. */
export function unrecorded<Result>(body: () => Result): Result {
  return current ? current.suspend(body) : body();
}
