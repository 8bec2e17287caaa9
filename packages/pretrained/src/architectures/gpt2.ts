// "Language Models are Unsupervised Multitask Learners", Radford et al.
import * as tf from '@tensorflow/tfjs';
import { attention, Dropout, Embedding, LayerNorm, Module } from '@x/tfjs-backend';
import { activation } from '../parts/activations.ts';
import { architecture, type Cache, type Decoder, type TextInputs } from '../parts/architecture.ts';
import { Classifier, LanguageModelHead, LastTokenClassifier } from '../parts/heads.ts';
import { checkLength, headWidth, joinHeads, positionsOf, repeat, splitHeads } from '../parts/sequence.ts';
import { through, visibility, type Visibility } from '../parts/sequence.ts';

const DEFAULTS = {
  vocab_size: 50257,
  n_positions: 1024,
  n_embd: 768,
  n_layer: 12,
  n_head: 12,
  n_inner: null as number | null,
  activation_function: 'gelu_new',
  resid_pdrop: 0.1,
  embd_pdrop: 0.1,
  attn_pdrop: 0.1,
  classifier_dropout: 0.1,
  layer_norm_epsilon: 1e-5,
  scale_attn_weights: true,
  scale_attn_by_inverse_layer_idx: false,
  pad_token_id: null as number | null,
  tie_word_embeddings: true,
};
type Config = typeof DEFAULTS;

/** A linear layer whose weight is `[inputs, outputs]`. */
export class Conv1D extends Module {
  readonly weight: tf.Variable;
  readonly bias: tf.Variable;

  constructor(inputs: number, outputs: number) {
    super();
    this.weight = tf.variable(tf.zeros([inputs, outputs]));
    this.bias = tf.variable(tf.zeros([outputs]));
  }

  forward(x: tf.Tensor): tf.Tensor {
    const rows = tf.reshape(x, [-1, this.weight.shape[0]!]);
    return tf.reshape(tf.add(tf.matMul(rows, this.weight), this.bias), x.shape.with(-1, this.bias.size));
  }
}

class Block extends Module {
  readonly ln_1: LayerNorm;
  readonly attn: Record<'c_attn' | 'c_proj', Conv1D>;
  readonly ln_2: LayerNorm;
  readonly mlp: Record<'c_fc' | 'c_proj', Conv1D>;
  readonly dropout: Dropout;
  readonly #config: Config;

  constructor(config: Config) {
    super();
    const { n_embd: width, n_inner, layer_norm_epsilon: epsilon } = (this.#config = config);
    const inner = n_inner ?? 4 * width;
    this.ln_1 = new LayerNorm(width, { epsilon });
    this.attn = { c_attn: new Conv1D(width, 3 * width), c_proj: new Conv1D(width, width) };
    this.ln_2 = new LayerNorm(width, { epsilon });
    this.mlp = { c_fc: new Conv1D(width, inner), c_proj: new Conv1D(inner, width) };
    this.dropout = new Dropout(config.resid_pdrop);
  }

  forward(x: tf.Tensor, visible: Visibility, cache: Cache | undefined, index: number): tf.Tensor {
    const { n_embd, n_head, attn_pdrop, scale_attn_weights, scale_attn_by_inverse_layer_idx } = this.#config;
    const parts = tf.split(this.attn.c_attn.forward(this.ln_1.forward(x)), 3, 2);
    const [query, key, value] = parts.map((part) => splitHeads(part, n_head)) as [tf.Tensor, tf.Tensor, tf.Tensor];
    const [keys, values] = cache?.extend(index, key, value) ?? [key, value];
    const scale =
      (scale_attn_weights ? (n_embd / n_head) ** -0.5 : 1) / (scale_attn_by_inverse_layer_idx ? index + 1 : 1);
    const heads = attention(query, keys, values, { ...visible, scale, dropout: this.training ? attn_pdrop : 0 });
    const attended = tf.add(x, this.dropout.forward(this.attn.c_proj.forward(joinHeads(heads))));
    const inner = activation(this.#config.activation_function)(this.mlp.c_fc.forward(this.ln_2.forward(attended)));
    return tf.add(attended, this.dropout.forward(this.mlp.c_proj.forward(inner)));
  }
}

class Gpt2 extends Module implements Decoder {
  readonly wte: Embedding;
  readonly wpe: Embedding;
  readonly drop: Dropout;
  readonly h: Block[];
  readonly ln_f: LayerNorm;
  readonly cacheShape: Decoder['cacheShape'];
  readonly maxLength: number;

  constructor(config: Config) {
    super();
    const { n_embd, n_head, n_layer, n_positions } = config;
    this.wte = new Embedding(config.vocab_size, n_embd);
    this.wpe = new Embedding(n_positions, n_embd);
    this.drop = new Dropout(config.embd_pdrop);
    this.h = repeat(n_layer, () => new Block(config));
    this.ln_f = new LayerNorm(n_embd, { epsilon: config.layer_norm_epsilon });
    this.cacheShape = { layers: n_layer, heads: n_head, width: headWidth(n_embd, n_head) };
    this.maxLength = n_positions;
  }

  forward(x: TextInputs): tf.Tensor {
    checkLength(x, this.maxLength);
    const embedded = this.drop.forward(tf.add(this.wte.forward(x.input_ids), this.wpe.forward(positionsOf(x))));
    const visible = visibility(x, true);
    return this.ln_f.forward(
      through(this.h, embedded, (block, hidden, index) => block.forward(hidden, visible, x.cache, index), x.cache),
    );
  }
}

export const gpt2 = architecture({
  name: 'GPT2',
  classNames: { 'causal-lm': 'GPT2LMHeadModel' },
  prefix: 'transformer',
  takes: 'text',
  defaults: DEFAULTS,
  fixed: { is_causal: true, add_cross_attention: false },
  lora: /\bc_(attn|proj|fc)\b/,
  unused: /\.attn\.(masked_)?bias$/,
  body: (config) => new Gpt2(config),
  heads: {
    'causal-lm': (config, body) => new LanguageModelHead(body.wte, config.tie_word_embeddings),
    'sequence-classification': (config, _, labels) =>
      new LastTokenClassifier(config.n_embd, labels, config.pad_token_id),
    'token-classification': (config, _, labels) => new Classifier(config.n_embd, labels, config.classifier_dropout),
  },
});
