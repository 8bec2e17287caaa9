import * as tf from '@tensorflow/tfjs';
import { isNdArray, type TypedArray } from '@x/collections';
import type { Elements } from '@x/graph';
import { engine, hasStockGradient } from '@x/tfjs-patches/internal';
import { recording, type Recording, type Supply } from '../compile/recording/recording.ts';
import { same, type Mark, type Traced } from '../compile/recording/trail.ts';
import { skippable } from '../compile/skipping/shortcut.ts';
import { joinTensors, splitTensors } from '../compile/tensor-tree.ts';
import { asTensorData, type ArraysOf } from '../data/convert.ts';
import type { StockForm } from './task.ts';

/** All that it takes to repeat a call with other numbers in its batch. */
interface Repeat {
  key: unknown[];
  rerun: NonNullable<Recording['rerun']>;
  end: Mark;
  /** The feeds after the batch's. */
  supplies: Supply[];
  outputs: Traced[];
  frame: unknown;
}

/**
 * Skips a train step that has none of the user's code in it as a whole. Skipping its parts one by one, around a gradient
 * tape, takes longer than a small model's graph does. For a batch of arrays, not even a tensor is made.
 */
export class WholeStep {
  /** Those that have been on the step's tape. The user may register another gradient for one at any time. */
  readonly #kernels: string[] = [];
  /** The result without its tensors, by the recorded value of the first. */
  readonly #frames = new WeakMap<object, unknown>();
  /** By the types and shapes of the batch's arrays. */
  readonly #repeats = new Map<string, Repeat>();

  /** `batch` is the form's columns as tensors. The form of `body`'s result must follow from what it does. */
  run<Result>(form: StockForm, batch: unknown, body: (batch: unknown) => Result): Result {
    const call = recording();
    const { tensors, frame } = splitTensors(batch);
    if (!call || !this.#hasStockGradients || tensors.some(({ dtype }) => dtype === 'string')) return body(batch);
    let hasRun = false;
    const outputs = skippable(this.#keyOf(form), tensors, (own) => {
      const result = splitTensors(body(joinTensors(frame, own)));
      this.#frames.set(call.traced(result.tensors[0]!), result.frame);
      hasRun = true;
      return result.tensors;
    });
    const values = outputs.map((output) => call.traced(output));
    if (hasRun) call.afterwards.push(() => this.#remember(form, call, values));
    return joinTensors(this.#frames.get(values[0]!), outputs) as Result;
  }

  /** What `run` would give, as numbers and arrays, if it has run on such a batch and nothing has changed since. */
  repeat<Result>(form: StockForm): ArraysOf<Result> | undefined {
    const arrays = this.#repeats.size > 0 ? arraysOf(form) : undefined;
    const known = arrays && this.#repeats.get(arrays.types);
    if (!known || !same(known.key, this.#keyOf(form))) return undefined;
    const results = known.rerun(known.end, [...arrays.values, ...known.supplies]);
    if (!results) return undefined;
    const values = known.outputs.map((output) => {
      const data = results[known.end.inputs.indexOf(output)]!;
      return output.shape.length === 0 ? data[0] : { data, shape: [...output.shape] };
    });
    return joinTensors(known.frame, values as never) as ArraysOf<Result>;
  }

  /** Call it at the end of the forward pass. */
  noteTape(): void {
    for (const { kernelName } of recording()?.isInShortcut ? engine().state.activeTape! : []) {
      if (!this.#kernels.includes(kernelName)) this.#kernels.push(kernelName);
    }
  }

  get #hasStockGradients(): boolean {
    return this.#kernels.every(hasStockGradient);
  }

  #keyOf({ key }: StockForm): unknown[] {
    return [this, key, this.#kernels.map(tf.getGradient)];
  }

  #remember(form: StockForm, call: Recording, outputs: Traced[]): void {
    const [arrays, { rerun, mark: end }] = [arraysOf(form), call];
    if (!arrays || !rerun || call.obstacle || call.captures.size > 0 || !this.#hasStockGradients) return;
    for (const [types, known] of this.#repeats) if (!known.end.isKept) this.#repeats.delete(types);
    const [supplies, frame] = [call.supplies.slice(arrays.values.length), this.#frames.get(outputs[0]!)];
    this.#repeats.set(arrays.types, { key: this.#keyOf(form), rerun, end, supplies, outputs, frame });
  }
}

/** Undefined if a column is a tensor. */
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
