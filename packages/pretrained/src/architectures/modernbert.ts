// "Smarter, Better, Faster, Longer: A Modern Bidirectional Encoder", Warner et al.
import * as tf from '@tensorflow/tfjs';
import { attention, Dropout, Embedding, LayerNorm, Linear, Module } from '@x/tfjs-backend';
import { activation, type Activation } from '../parts/activations.ts';
import { architecture, type TextInputs } from '../parts/architecture.ts';
import { toVocabulary } from '../parts/heads.ts';
import { layerTypesOf, ROPE_DEFAULTS, ropeOf, Rotary, type LayerType, type Rotate } from '../parts/rotary.ts';
import { firstToken, headWidth, joinHeads, meanOfTokens, positionsOf, repeat, splitHeads } from '../parts/sequence.ts';
import { onlyFirst, through, visibility, type Visibility } from '../parts/sequence.ts';

const DEFAULTS = {
  ...ROPE_DEFAULTS,
  vocab_size: 50368,
  hidden_size: 768,
  intermediate_size: 1152,
  num_hidden_layers: 22,
  num_attention_heads: 12,
  hidden_activation: 'gelu',
  max_position_embeddings: 8192,
  norm_eps: 1e-5,
  norm_bias: false,
  pad_token_id: 50283 as number | null,
  global_rope_theta: 160000,
  local_rope_theta: 10000 as number | null,
  global_attn_every_n_layers: 3,
  layer_types: null as LayerType[] | null,
  local_attention: 128,
  attention_bias: false,
  attention_dropout: 0,
  embedding_dropout: 0,
  mlp_bias: false,
  mlp_dropout: 0,
  decoder_bias: true,
  classifier_pooling: 'cls',
  classifier_dropout: 0,
  classifier_bias: false,
  classifier_activation: 'gelu',
  tie_word_embeddings: true,
};
type Config = typeof DEFAULTS;

const layerNorm = (config: Config): LayerNorm =>
  new LayerNorm(config.hidden_size, { epsilon: config.norm_eps, bias: config.norm_bias });

class Layer extends Module {
  readonly attn_norm: LayerNorm | undefined;
  readonly attn: { Wqkv: Linear; Wo: Linear; out_drop: Dropout };
  readonly mlp_norm: LayerNorm;
  readonly mlp: { Wi: Linear; drop: Dropout; Wo: Linear };
  readonly #config: Config;

  constructor(config: Config, isFirst: boolean) {
    super();
    const { hidden_size: width, intermediate_size: inner, attention_bias, mlp_bias } = (this.#config = config);
    if (!isFirst) this.attn_norm = layerNorm(config);
    this.attn = {
      Wqkv: new Linear(width, 3 * width, { bias: attention_bias }),
      Wo: new Linear(width, width, { bias: attention_bias }),
      out_drop: new Dropout(config.attention_dropout),
    };
    this.mlp_norm = layerNorm(config);
    this.mlp = {
      Wi: new Linear(width, 2 * inner, { bias: mlp_bias }),
      drop: new Dropout(config.mlp_dropout),
      Wo: new Linear(inner, width, { bias: mlp_bias }),
    };
  }

  forward(x: tf.Tensor, [rotate, visible]: [Rotate, Visibility], givesOnlyFirst: boolean): tf.Tensor {
    const { attn, mlp } = this;
    const parts = tf.split(attn.Wqkv.forward(this.attn_norm?.forward(x) ?? x), 3, 2);
    const [q, k, v] = parts.map((part) => splitHeads(part, this.#config.num_attention_heads));
    const heads = attention(rotate(q!), rotate(k!), v!, {
      ...visible,
      dropout: this.training ? attn.out_drop.rate : 0,
    });
    const wanted = (tokens: tf.Tensor): tf.Tensor => (givesOnlyFirst ? onlyFirst(tokens) : tokens);
    const attended = tf.add(wanted(x), attn.out_drop.forward(attn.Wo.forward(wanted(joinHeads(heads)))));
    const [input, gate] = tf.split(mlp.Wi.forward(this.mlp_norm.forward(attended)), 2, 2);
    const gated = tf.mul(activation(this.#config.hidden_activation)(input!), gate!);
    return tf.add(attended, mlp.Wo.forward(mlp.drop.forward(gated)));
  }
}

class ModernBert extends Module {
  readonly embeddings: { tok_embeddings: Embedding; norm: LayerNorm; drop: Dropout };
  readonly layers: Layer[];
  readonly final_norm: LayerNorm;
  readonly #types: LayerType[];
  readonly #global: Rotary;
  readonly #local: Rotary;
  readonly #window: number;
  readonly #givesOnlyFirst: boolean;

  constructor(config: Config, givesOnlyFirst: boolean) {
    super();
    this.#givesOnlyFirst = givesOnlyFirst;
    const { vocab_size, hidden_size, pad_token_id } = config;
    this.embeddings = {
      tok_embeddings: new Embedding(vocab_size, hidden_size, { paddingIndex: pad_token_id ?? undefined }),
      norm: layerNorm(config),
      drop: new Dropout(config.embedding_dropout),
    };
    this.layers = repeat(config.num_hidden_layers, (index) => new Layer(config, index === 0));
    this.final_norm = layerNorm(config);
    const width = headWidth(hidden_size, config.num_attention_heads);
    this.#types = layerTypesOf(config, (index) => index % config.global_attn_every_n_layers !== 0);
    this.#global = new Rotary(ropeOf(config, config.global_rope_theta, 'full_attention'), width);
    this.#local = new Rotary(
      ropeOf(config, config.local_rope_theta ?? config.global_rope_theta, 'sliding_attention'),
      width,
    );
    this.#window = Math.floor(config.local_attention / 2) + 1;
  }

  forward(x: TextInputs): tf.Tensor {
    const { tok_embeddings, norm, drop } = this.embeddings;
    const contexts: Record<LayerType, [Rotate, Visibility]> = {
      full_attention: [this.#global.at(positionsOf(x)), visibility(x, false)],
      sliding_attention: [this.#local.at(positionsOf(x)), visibility(x, false, this.#window)],
    };
    const embedded = drop.forward(norm.forward(tok_embeddings.forward(x.input_ids)));
    return this.final_norm.forward(
      through(this.layers, embedded, (layer, hidden, index) =>
        layer.forward(hidden, contexts[this.#types[index]!], this.#givesOnlyFirst && index === this.layers.length - 1),
      ),
    );
  }
}

type Pool = (hidden: tf.Tensor, mask: tf.Tensor | undefined) => tf.Tensor;

/** All heads are this one, with a last layer that is named `classifier` or `decoder`. */
class PredictionHead extends Module {
  readonly head: { dense: Linear; norm: LayerNorm };
  readonly '': { drop?: Dropout; classifier?: Linear; decoder?: Linear };
  readonly #activate: Activation;
  readonly #pool: Pool;

  constructor(config: Config, last: PredictionHead[''], pool: Pool = (hidden) => hidden) {
    super();
    const dense = new Linear(config.hidden_size, config.hidden_size, { bias: config.classifier_bias });
    this.head = { dense, norm: layerNorm(config) };
    this[''] = last;
    this.#activate = activation(config.classifier_activation);
    this.#pool = pool;
  }

  forward(hidden: tf.Tensor, x: TextInputs): tf.Tensor {
    const { drop, classifier, decoder } = this[''];
    const y = this.head.norm.forward(this.#activate(this.head.dense.forward(this.#pool(hidden, x.attention_mask))));
    return (classifier ?? decoder)!.forward(drop?.forward(y) ?? y);
  }
}

const classifying = (config: Config, labels: number): PredictionHead[''] => ({
  drop: new Dropout(config.classifier_dropout),
  classifier: new Linear(config.hidden_size, labels),
});

export const modernbert = architecture({
  name: 'ModernBert',
  prefix: 'model',
  takes: 'text',
  defaults: DEFAULTS,
  lora: /\bW(qkv|o|i)\b/,
  body: (config, { head }) =>
    new ModernBert(config, head === 'sequence-classification' && config.classifier_pooling !== 'mean'),
  heads: {
    'masked-lm': (config, { embeddings }) =>
      new PredictionHead(config, {
        decoder: toVocabulary(embeddings.tok_embeddings, config.tie_word_embeddings, config.decoder_bias),
      }),
    'sequence-classification': (config, _, labels) =>
      new PredictionHead(
        config,
        classifying(config, labels),
        config.classifier_pooling === 'mean' ? meanOfTokens : firstToken,
      ),
    'token-classification': (config, _, labels) => new PredictionHead(config, classifying(config, labels)),
  },
});
