// The heads that several architectures share.
import * as tf from '@tensorflow/tfjs';
import { Dropout, Linear, Module, type Embedding } from '@x/tfjs-backend';
import type { TextInputs } from './architecture.ts';
import { lastPlace, tokenAt } from './sequence.ts';

/** From a hidden state to a logit for each token of the vocabulary. If `isTied`, its weight is the embedding's. */
export function toVocabulary(embedding: Embedding, isTied: boolean, bias: boolean): Linear {
  const [tokens, width] = embedding.weight.shape as [number, number];
  const linear = new Linear(width, tokens, { bias });
  if (isTied) {
    linear.weight.dispose();
    linear.weight = embedding.weight;
  }
  return linear;
}

export class LanguageModelHead extends Module {
  readonly lm_head: Linear;
  readonly #cap: number | null | undefined;

  constructor(embedding: Embedding, isTied: boolean, cap?: number | null) {
    super();
    this.lm_head = toVocabulary(embedding, isTied, false);
    this.#cap = cap;
  }

  forward(hidden: tf.Tensor): tf.Tensor {
    const logits = this.lm_head.forward(hidden);
    return this.#cap ? tf.mul(tf.tanh(tf.div(logits, this.#cap)), this.#cap) : logits;
  }
}

/** One linear layer on what `pool` takes from the hidden state. */
export class Classifier extends Module {
  readonly dropout: Dropout;
  readonly classifier: Linear;
  readonly #pool: (hidden: tf.Tensor) => tf.Tensor;

  constructor(width: number, labels: number, dropout: number, pool = (hidden: tf.Tensor): tf.Tensor => hidden) {
    super();
    this.dropout = new Dropout(dropout);
    this.classifier = new Linear(width, labels);
    this.#pool = pool;
  }

  forward(hidden: tf.Tensor): tf.Tensor {
    return this.classifier.forward(this.dropout.forward(this.#pool(hidden)));
  }
}

/** Classifies by the last token, which is the only one that has seen all others in a decoder. */
export class LastTokenClassifier extends Module {
  readonly score: Linear;
  readonly #padId: number | null;

  constructor(width: number, labels: number, padId: number | null) {
    super();
    this.score = new Linear(width, labels, { bias: false });
    this.#padId = padId;
  }

  forward(hidden: tf.Tensor, { input_ids, attention_mask }: TextInputs): tf.Tensor {
    const isText = tf.notEqual(input_ids, tf.scalar(this.#padId ?? -1, 'int32'));
    const isReal = attention_mask ? tf.logicalAnd(isText, tf.cast(attention_mask, 'bool')) : isText;
    return this.score.forward(tokenAt(hidden, lastPlace(isReal)));
  }
}
