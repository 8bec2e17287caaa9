// "RoBERTa: A Robustly Optimized BERT Pretraining Approach", Liu et al. It is BERT with other positions and heads.
import * as tf from '@tensorflow/tfjs';
import { Dropout, gelu, Linear, Module, type LayerNorm } from '@x/tfjs-backend';
import { architecture, type Architecture, type TextInputs } from '../parts/architecture.ts';
import { toVocabulary } from '../parts/heads.ts';
import { checkLength, firstToken } from '../parts/sequence.ts';
import { Bert, BERT_DEFAULTS, BERT_LIKE, BertEmbeddings, classifierDropout, layerNorm, outerBias } from './bert.ts';
import type { BertConfig } from './bert.ts';

/** Padding has the position `pad_token_id`, and the other tokens count on from there. */
class Embeddings extends BertEmbeddings {
  readonly #padId: number;

  constructor(config: BertConfig) {
    super(config, config.pad_token_id ?? 1);
    this.#padId = config.pad_token_id ?? 1;
  }

  override positionsOf(x: TextInputs): tf.Tensor {
    checkLength(x, this.position_embeddings.weight.shape[0]! - this.#padId - 1);
    const padId = tf.scalar(this.#padId, 'int32');
    const isReal = tf.cast(tf.notEqual(x.input_ids, padId), 'int32');
    return tf.add(tf.mul(tf.cumsum(isReal, 1), isReal), padId);
  }
}

class SequenceHead extends Module {
  readonly dropout: Dropout;
  readonly classifier: Record<'dense' | 'out_proj', Linear>;

  constructor(config: BertConfig, labels: number) {
    super();
    const width = config.hidden_size;
    this.dropout = new Dropout(classifierDropout(config));
    this.classifier = { dense: new Linear(width, width), out_proj: new Linear(width, labels) };
  }

  forward(hidden: tf.Tensor): tf.Tensor {
    const pooled = tf.tanh(this.classifier.dense.forward(this.dropout.forward(firstToken(hidden))));
    return this.classifier.out_proj.forward(this.dropout.forward(pooled));
  }
}

class MaskedTokenHead extends Module {
  readonly lm_head: { bias: tf.Variable; dense: Linear; layer_norm: LayerNorm; decoder: Linear };

  constructor(config: BertConfig, body: Bert) {
    super();
    const decoder = toVocabulary(body.embeddings.word_embeddings, config.tie_word_embeddings, true);
    const dense = new Linear(config.hidden_size, config.hidden_size);
    this.lm_head = { bias: outerBias(config, decoder), dense, layer_norm: layerNorm(config), decoder };
  }

  forward(hidden: tf.Tensor): tf.Tensor {
    const { dense, layer_norm, decoder } = this.lm_head;
    return decoder.forward(layer_norm.forward(gelu(dense.forward(hidden))));
  }
}

const named = (name: string, vocab_size: number): Architecture =>
  architecture<BertConfig, Bert>({
    ...BERT_LIKE,
    name,
    prefix: 'roberta',
    defaults: { ...BERT_DEFAULTS, vocab_size, pad_token_id: 1 },
    body: (config, { hasPooler, head }) => new Bert(config, new Embeddings(config), head, hasPooler),
    heads: {
      ...BERT_LIKE.heads,
      'masked-lm': (config, body) => new MaskedTokenHead(config, body),
      'sequence-classification': (config, _, labels) => new SequenceHead(config, labels),
    },
  });

export const roberta = named('Roberta', 50265);
export const xlmRoberta = named('XLMRoberta', 30522);
