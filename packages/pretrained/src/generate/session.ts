// A decoder with a key-value cache that stays in the executor. It needs two graphs: one reads prompts, and one goes on by a token.
import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { createPredictStep, type PredictStep } from '@x/tfjs-backend';
import { skippable } from '@x/tfjs-backend/internal';
import { graphOp } from '@x/tfjs-patches/internal';
import { partsOf, unwrap, type Pretrained } from '../model/pretrained-model.ts';
import type { Cache, Decoder, Inputs } from '../parts/architecture.ts';
import { indices, repeat, tokenAt } from '../parts/sequence.ts';

/** What a step asks of its engine. */
const ENGINE = { state: { iteration: 0, epoch: 0 } };

function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let place = 0; place < values.length; place++) sum += values[place]!;
  return sum;
}

export class Session {
  readonly rows: number;
  /** How many tokens of each row the cache has room for. */
  readonly capacity: number;
  /** Whether the cache may hold NaN, which no mask hides. */
  isSpoilt = false;
  /** Whether the graphs are this model's, as it is now. */
  readonly serves: (model: Pretrained) => boolean;
  /** Each layer's keys and values, as `[rows · heads · capacity, width]`. */
  readonly #stores: [keys: tf.Variable, values: tf.Variable][];
  readonly #step: PredictStep;

  constructor(given: Pretrained, rows: number, capacity: number) {
    const { model, lora } = unwrap('generate', given);
    const { body, head } = partsOf(model);
    const { cacheShape, maxLength } = body as Decoder;
    this.rows = rows;
    this.capacity = capacity;
    const { variables } = model;
    this.serves = (other) => other === given && model.variables === variables;
    const store = (): tf.Variable =>
      tf.tidy(() => tf.variable(tf.zeros([rows * cacheShape.heads * capacity, cacheShape.width]), false));
    this.#stores = repeat(cacheShape.layers, () => [store(), store()]);

    const logitsOf = ([input_ids, starts, last]: tf.Tensor[]): tf.Tensor => {
      const time = input_ids!.shape[1]!;
      const slots = tf.add(tf.expandDims(starts!, 1), indices(time));
      // Only the padding of a prompt's last chunk can lie beyond the model's positions.
      const position_ids = maxLength < capacity ? tf.minimum(slots, tf.scalar(maxLength - 1, 'int32')) : slots;
      const x = { input_ids, position_ids, cache: this.#cacheAt(slots, cacheShape.heads) } as Inputs;
      const hidden = body.forward(x);
      return head!.forward(time === 1 ? tf.squeeze(hidden, [1]) : tokenAt(hidden, last!), x);
    };
    const forward = (x: tf.Tensor[]): tf.Tensor =>
      skippable([this], x, (own) => (lora ? lora.during(() => logitsOf(own)) : logitsOf(own)));
    this.#step = createPredictStep({ model: { variables: [], forward } });
  }

  /** Adds `[rows, time]` ids at each row's start, and gives the logits `[rows, tokens]` that follow each row's `last` one. */
  async run(ids: Int32Array, starts: Int32Array, last: Int32Array): Promise<Float32Array> {
    const x = [
      { data: ids, shape: [this.rows, ids.length / this.rows] },
      ...[starts, last].map((data) => ({ data, shape: [this.rows] })),
    ];
    this.isSpoilt = true;
    const logits = ((await this.#step(ENGINE, { x })) as NdArray).data as Float32Array;
    if (!Number.isFinite(sumOf(logits)))
      throw new Error(
        "The model's logits are not finite. Its weights are damaged, as after training with too high a rate.",
      );
    this.isSpoilt = false;
    return logits;
  }

  dispose(): void {
    this.#step.dispose();
    tf.dispose(this.#stores.flat());
  }

  #cacheAt(slots: tf.Tensor, heads: number): Cache {
    const { rows, capacity } = this;
    const firsts = tf.reshape(tf.range(0, rows * heads * capacity, capacity, 'int32'), [rows, heads, 1]);
    const places = tf.reshape(tf.add(firsts, tf.expandDims(slots, 1)), [-1]);
    const write = (store: tf.Variable, added: tf.Tensor): tf.Tensor => {
      store.assign(graphOp('scatterSet', [store, tf.reshape(added, [places.size, -1]), places]));
      return tf.reshape(store, [rows, heads, capacity, -1]);
    };
    return {
      slots,
      length: capacity,
      extend: (layer, key, value) => [write(this.#stores[layer]![0], key), write(this.#stores[layer]![1], value)],
    };
  }
}
