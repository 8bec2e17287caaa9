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

  forward(x: tf.Tensor, mask?: tf.Tensor): tf.Tensor {
    const [q, k, v] = [this.query, this.key, this.value].map((linear) => splitHeads(linear.forward(x), this.#heads));
    return joinHeads(attention(q!, k!, v!, { mask, dropout: this.training ? this.#dropout : 0 }));
  }
}
