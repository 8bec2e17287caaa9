import * as tf from '@tensorflow/tfjs';
import { isNdArray, type TypedArray } from '@x/collections';
import type { Elements } from '@x/graph';
import { engine, hasStockGradient } from '@x/tfjs-patches/internal';
import { recording, type Recording, type FeedSource } from '../compile/recording/recording.ts';
import { same, type TraceNode, type Traced } from '../compile/recording/trace.ts';
import { checking, expectSkip } from '../compile/skipping/check.ts';
import { skippable } from '../compile/skipping/region.ts';
import { joinTensors, splitTensors } from '../compile/tensor-tree.ts';
import { asTensorData, type ArraysOf } from '../data/convert.ts';
import type { StockForm } from './task.ts';

/** A cache entry with all that is needed to run an earlier call's graph on another batch of the same shapes. */
interface Repeat {
  key: unknown[];
  rerun: NonNullable<Recording['rerun']>;
  end: TraceNode;
  /** The sources of the feeds that follow the batch's own, such as rates and random keys. */
  feedSources: FeedSource[];
  outputs: Traced[];
  frame: unknown;
}

/**
 * Skips the tracing of a whole train step that has none of the user's code. Skipping layer by layer would still take
 * longer than running a small model's graph. For a batch of arrays, no tensor is made at all.
 */
export class WholeStep {
  /**
   * The kernels that have been on the step's tape. They are guarded because the user may register another gradient at
   * any time.
   */
  readonly #kernels: string[] = [];
  /** The step's result without its tensors, by the node at which the step ended. */
  readonly #frames = new WeakMap<TraceNode, unknown>();
  /** The cache entries, by the types and shapes of the batch's arrays. */
  readonly #repeats = new Map<string, Repeat>();

  /**
   * Runs `body` as one region that later calls can skip. `batch` holds the arrays of `form.columns` as tensors. Parts
   * of the result that are not tensors are cached, so they must be the same for the same trace.
   */
  run<Result>(form: StockForm, batch: unknown, body: (batch: unknown) => Result): Result {
    const call = recording();
    const { tensors, frame } = splitTensors(batch);
    if (!call || !this.#hasStockGradients || tensors.some(({ dtype }) => dtype === 'string')) return body(batch);
    const hit = checking.isOn ? this.#repeatOf(form) : undefined;
    const compare = hit?.known.end.isCached && expectSkip(call, hit.known.end.parent!, hit.known.feedSources);
    let recorded: { frame: unknown } | undefined;
    const outputs = skippable(this.#keyOf(form), tensors, (own) => {
      const result = splitTensors(body(joinTensors(frame, own)));
      recorded = result;
      return result.tensors;
    });
    const values = outputs.map((output) => call.traced(output));
    if (recorded) this.#frames.set(call.node, recorded.frame);
    const resultFrame = this.#frames.get(call.node);
    if (compare) {
      const { known, arrays } = hit;
      compare(
        { batch: arrays.map((array) => [...array]), result: joinTensors(known.frame, known.outputs as never) },
        {
          batch: call.feeds.slice(0, arrays.length).map((array) => [...array]),
          result: joinTensors(resultFrame, values as never),
        },
      );
    }
    if (recorded) call.afterwards.push(() => this.#remember(form, call, values, resultFrame));
    return joinTensors(resultFrame, outputs) as Result;
  }

  /**
   * Runs a cached graph with no recording at all, and gives the step's result as numbers and arrays. It gives undefined
   * if no batch of these shapes has run, or if the cache key has changed.
   */
  repeat<Result>(form: StockForm): ArraysOf<Result> | undefined {
    const hit = checking.isOn ? undefined : this.#repeatOf(form);
    if (!hit) return undefined;
    const { known, arrays } = hit;
    const results = known.rerun(known.end, [...arrays, ...known.feedSources]);
    if (!results) return undefined;
    const values = known.outputs.map((output) => {
      const data = results[known.end.inputs.indexOf(output)]!;
      return output.shape.length === 0 ? data[0] : { data, shape: [...output.shape] };
    });
    return joinTensors(known.frame, values as never) as ArraysOf<Result>;
  }

  /** Notes which kernels are on the gradient tape. It must be called at the end of the forward pass. */
  noteTape(): void {
    for (const { kernelName } of recording()?.isInRegion ? engine().state.activeTape! : []) {
      if (!this.#kernels.includes(kernelName)) this.#kernels.push(kernelName);
    }
  }

  get #hasStockGradients(): boolean {
    return this.#kernels.every(hasStockGradient);
  }

  #keyOf({ key }: StockForm): unknown[] {
    return [this, key, this.#kernels.map(tf.getGradient)];
  }

  #repeatOf(form: StockForm): { known: Repeat; arrays: Elements[] } | undefined {
    const arrays = this.#repeats.size > 0 ? arraysOf(form) : undefined;
    const known = arrays && this.#repeats.get(arrays.types);
    return known && same(known.key, this.#keyOf(form)) ? { known, arrays: arrays.values } : undefined;
  }

  #remember(form: StockForm, call: Recording, outputs: Traced[], frame: unknown): void {
    const [arrays, { rerun, node: end }] = [arraysOf(form), call];
    if (!arrays || !rerun || call.fallbackReason || call.captureCount > 0 || !this.#hasStockGradients) return;
    for (const [types, known] of this.#repeats) if (!known.end.isCached) this.#repeats.delete(types);
    const feedSources = call.feedSources.slice(arrays.values.length);
    this.#repeats.set(arrays.types, { key: this.#keyOf(form), rerun, end, feedSources, outputs, frame });
  }
}

/**
 * Gives the batch's columns as feeds, with their types and shapes as a key. It gives undefined if a column is a tensor.
 */
function arraysOf({ columns }: StockForm): { types: string; values: Elements[] } | undefined {
  let types = '';
  const values: Elements[] = [];
  for (const column of columns as (TypedArray | tf.Tensor)[]) {
    if (column instanceof tf.Tensor) return undefined;
    const own = asTensorData(isNdArray(column) ? column : { data: column, shape: [column.length] });
    types += `${own.type.dtype}[${own.type.shape.join()}]`;
    values.push(own.values);
  }
  return { types, values };
}
