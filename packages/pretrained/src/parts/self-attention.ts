import type * as tf from '@tensorflow/tfjs';
import { attention, Linear, Module } from '@x/tfjs-backend';
import { headWidth, joinHeads, splitHeads } from './sequence.ts';

/** The attention of BERT, which the vision transformers took over with its names. */
export class SelfAttention extends Module {
  readonly query: Linear;
  readonly key: Linear;
  readonly value: Linear;
  readonly #heads: number;
  readonly #dropout: number;

  constructor(
    config: { hidden_size: number; num_attention_heads: number; attention_probs_dropout_prob: number },
    bias = true,
  ) {
    super();
    const width = config.hidden_size;
    headWidth(width, config.num_attention_heads);
    this.query = new Linear(width, width, { bias });
    this.key = new Linear(width, width, { bias });
    this.value = new Linear(width, width, { bias });
    this.#heads = config.num_attention_heads;
    this.#dropout = config.attention_probs_dropout_prob;
  }

  /** `asking` is those of the tokens `x` whose results are wanted. */
  forward(asking: tf.Tensor, x: tf.Tensor, mask?: tf.Tensor): tf.Tensor {
    const projected = [this.query.forward(asking), this.key.forward(x), this.value.forward(x)];
    const [q, k, v] = projected.map((part) => splitHeads(part, this.#heads));
    return joinHeads(attention(q!, k!, v!, { mask, dropout: this.training ? this.#dropout : 0 }));
  }
}
