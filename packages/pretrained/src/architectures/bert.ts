// "BERT: Pre-training of Deep Bidirectional Transformers for Language Understanding", Devlin et al.
import * as tf from '@tensorflow/tfjs';
import { Dropout, Embedding, LayerNorm, Linear, Module } from '@x/tfjs-backend';
import { activation, type Activation } from '../parts/activations.ts';
import { architecture, type Architecture, type HeadKind, type TextInputs } from '../parts/architecture.ts';
import { Classifier, toVocabulary } from '../parts/heads.ts';
import { SelfAttention } from '../parts/self-attention.ts';
import { checkLength, firstToken, indices, onlyFirst, repeat, through } from '../parts/sequence.ts';

export const BERT_DEFAULTS = {
  vocab_size: 30522,
  hidden_size: 768,
  num_hidden_layers: 12,
  num_attention_heads: 12,
  intermediate_size: 3072,
  hidden_act: 'gelu',
  hidden_dropout_prob: 0.1,
  attention_probs_dropout_prob: 0.1,
  classifier_dropout: null as number | null,
  max_position_embeddings: 512,
  type_vocab_size: 2,
  layer_norm_eps: 1e-12,
  pad_token_id: 0 as number | null,
  tie_word_embeddings: true,
};
export type BertConfig = typeof BERT_DEFAULTS;

export const layerNorm = (config: BertConfig): LayerNorm =>
  new LayerNorm(config.hidden_size, { epsilon: config.layer_norm_eps });

export class BertEmbeddings extends Module {
  readonly word_embeddings: Embedding;
  readonly position_embeddings: Embedding;
  readonly token_type_embeddings: Embedding;
  readonly LayerNorm: LayerNorm;
  readonly dropout: Dropout;

  constructor(config: BertConfig, positionOfPadding?: number) {
    super();
    const width = config.hidden_size;
    this.word_embeddings = new Embedding(config.vocab_size, width, { paddingIndex: config.pad_token_id ?? undefined });
    this.position_embeddings = new Embedding(config.max_position_embeddings, width, {
      paddingIndex: positionOfPadding,
    });
    this.token_type_embeddings = new Embedding(config.type_vocab_size, width);
    this.LayerNorm = layerNorm(config);
    this.dropout = new Dropout(config.hidden_dropout_prob);
  }

  positionsOf(x: TextInputs): tf.Tensor {
    checkLength(x, this.position_embeddings.weight.shape[0]!);
    return indices(x.input_ids.shape[1]!);
  }

  forward(x: TextInputs): tf.Tensor {
    const types = this.token_type_embeddings.forward(x.token_type_ids ?? tf.zeros([1, 1], 'int32'));
    const positions = this.position_embeddings.forward(this.positionsOf(x));
    const sum = tf.add(tf.add(this.word_embeddings.forward(x.input_ids), types), positions);
    return this.dropout.forward(this.LayerNorm.forward(sum));
  }
}

/** Projects a block's result, adds the block's input, and normalizes the sum. */
class Output extends Module {
  readonly dense: Linear;
  readonly LayerNorm: LayerNorm;
  readonly dropout: Dropout;

  constructor(config: BertConfig, inputs: number) {
    super();
    this.dense = new Linear(inputs, config.hidden_size);
    this.LayerNorm = layerNorm(config);
    this.dropout = new Dropout(config.hidden_dropout_prob);
  }

  forward(y: tf.Tensor, x: tf.Tensor): tf.Tensor {
    return this.LayerNorm.forward(tf.add(this.dropout.forward(this.dense.forward(y)), x));
  }
}

class Layer extends Module {
  readonly attention: { self: SelfAttention; output: Output };
  readonly intermediate: { dense: Linear };
  readonly output: Output;
  readonly #activate: Activation;
  readonly #givesOnlyFirst: boolean;

  constructor(config: BertConfig, givesOnlyFirst: boolean) {
    super();
    this.#givesOnlyFirst = givesOnlyFirst;
    this.attention = { self: new SelfAttention(config), output: new Output(config, config.hidden_size) };
    this.intermediate = { dense: new Linear(config.hidden_size, config.intermediate_size) };
    this.output = new Output(config, config.intermediate_size);
    this.#activate = activation(config.hidden_act);
  }

  forward(x: tf.Tensor, mask: tf.Tensor | undefined): tf.Tensor {
    const asking = this.#givesOnlyFirst ? onlyFirst(x) : x;
    const attended = this.attention.output.forward(this.attention.self.forward(asking, x, mask), asking);
    return this.output.forward(this.#activate(this.intermediate.dense.forward(attended)), attended);
  }
}

export class Bert extends Module {
  readonly embeddings: BertEmbeddings;
  readonly encoder: { layer: Layer[] };
  readonly pooler: { dense: Linear } | undefined;

  constructor(config: BertConfig, embeddings: BertEmbeddings, head: HeadKind, hasPooler: boolean) {
    super();
    this.embeddings = embeddings;
    const count = config.num_hidden_layers;
    this.encoder = {
      layer: repeat(count, (index) => new Layer(config, head === 'sequence-classification' && index === count - 1)),
    };
    if (hasPooler) this.pooler = { dense: new Linear(config.hidden_size, config.hidden_size) };
  }

  forward(x: TextInputs): tf.Tensor {
    return through(this.encoder.layer, this.embeddings.forward(x), (layer, hidden) =>
      layer.forward(hidden, x.attention_mask),
    );
  }
}

class MaskedTokenHead extends Module {
  readonly cls: {
    predictions: { bias: tf.Variable; transform: { dense: Linear; LayerNorm: LayerNorm }; decoder: Linear };
  };
  readonly #activate: Activation;

  constructor(config: BertConfig, body: Bert) {
    super();
    const decoder = toVocabulary(body.embeddings.word_embeddings, config.tie_word_embeddings, true);
    const transform = { dense: new Linear(config.hidden_size, config.hidden_size), LayerNorm: layerNorm(config) };
    this.cls = { predictions: { bias: outerBias(config, decoder), transform, decoder } };
    this.#activate = activation(config.hidden_act);
  }

  forward(hidden: tf.Tensor): tf.Tensor {
    const { transform, decoder } = this.cls.predictions;
    return decoder.forward(transform.LayerNorm.forward(this.#activate(transform.dense.forward(hidden))));
  }
}

/** The files hold the decoder's bias under a second name, which is a weight of its own where nothing is tied. */
export const outerBias = (config: BertConfig, decoder: Linear): tf.Variable =>
  config.tie_word_embeddings ? decoder.bias! : tf.variable(tf.zeros([config.vocab_size]));

export const classifierDropout = (config: BertConfig): number =>
  config.classifier_dropout ?? config.hidden_dropout_prob;

/** What BERT and RoBERTa have in common. */
export const BERT_LIKE = {
  takes: 'text',
  fixed: { position_embedding_type: 'absolute', is_decoder: false, add_cross_attention: false },
  lora: /\bencoder\.layer\..*\b(query|key|value|dense)\b/,
  unused: /embeddings\.(position|token_type)_ids$|\bpooler\.|^cls\.seq_relationship\./,
  heads: {
    'token-classification': (config, _, labels) =>
      new Classifier(config.hidden_size, labels, classifierDropout(config)),
  },
} satisfies Partial<Architecture<BertConfig, Bert>>;

export const bert = architecture({
  ...BERT_LIKE,
  name: 'Bert',
  prefix: 'bert',
  defaults: BERT_DEFAULTS,
  body: (config, { hasPooler, head }) =>
    new Bert(config, new BertEmbeddings(config), head, hasPooler || head === 'sequence-classification'),
  heads: {
    ...BERT_LIKE.heads,
    'masked-lm': (config, body) => new MaskedTokenHead(config, body),
    'sequence-classification': (config, body, labels) =>
      new Classifier(config.hidden_size, labels, classifierDropout(config), (hidden) =>
        tf.tanh(body.pooler!.dense.forward(firstToken(hidden))),
      ),
  },
});
