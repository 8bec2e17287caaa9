// "LLaMA: Open and Efficient Foundation Language Models", Touvron et al. Qwen and Gemma are variations on it.
import * as tf from '@tensorflow/tfjs';
import { attention, Embedding, Linear, Module, RMSNorm } from '@x/tfjs-backend';
import { activation, type Activation } from '../parts/activations.ts';
import { architecture, type Architecture, type Cache, type Decoder, type TextInputs } from '../parts/architecture.ts';
import { LanguageModelHead, LastTokenClassifier } from '../parts/heads.ts';
import { ROPE_DEFAULTS, ropeOf, Rotary, type LayerType, type Rope, type Rotate } from '../parts/rotary.ts';
import { joinHeads, positionsOf, repeat, splitHeads, through, visibility, type Visibility } from '../parts/sequence.ts';

export const LLAMA_DEFAULTS = {
  ...ROPE_DEFAULTS,
  vocab_size: 32000,
  hidden_size: 4096,
  intermediate_size: 11008,
  num_hidden_layers: 32,
  num_attention_heads: 32,
  num_key_value_heads: null as number | null,
  head_dim: null as number | null,
  hidden_act: 'silu',
  max_position_embeddings: 2048,
  rms_norm_eps: 1e-6,
  rope_theta: 10000,
  attention_bias: false,
  attention_dropout: 0,
  mlp_bias: false,
  pad_token_id: null as number | null,
  tie_word_embeddings: false,
};

/** The config, and what the variations change. */
export type LlamaConfig = typeof LLAMA_DEFAULTS & {
  layerTypes?: LayerType[];
  window?: number | null;
  rope?: (type: LayerType) => Rope;
  hasOutputBias?: boolean;
  normalizesHeads?: boolean;
  normOffset?: number;
  attentionScale?: number;
  embeddingScale?: number;
  isBidirectional?: boolean;
};

/** What the layers of one type share. */
export interface Context {
  rotate: Rotate;
  visible: Visibility;
  cache: Cache | undefined;
}

export const rmsNorm = (config: LlamaConfig, width = config.hidden_size): RMSNorm =>
  new RMSNorm(width, { epsilon: config.rms_norm_eps, offset: config.normOffset });

const widthOf = (config: LlamaConfig): number =>
  config.head_dim ?? Math.floor(config.hidden_size / config.num_attention_heads);
const keyHeadsOf = (config: LlamaConfig): number => config.num_key_value_heads ?? config.num_attention_heads;

class Attention extends Module {
  readonly q_proj: Linear;
  readonly k_proj: Linear;
  readonly v_proj: Linear;
  readonly o_proj: Linear;
  readonly q_norm: RMSNorm | undefined;
  readonly k_norm: RMSNorm | undefined;
  readonly #config: LlamaConfig;

  constructor(config: LlamaConfig) {
    super();
    const { hidden_size, num_attention_heads, attention_bias: bias } = (this.#config = config);
    const width = widthOf(config);
    this.q_proj = new Linear(hidden_size, num_attention_heads * width, { bias });
    this.k_proj = new Linear(hidden_size, keyHeadsOf(config) * width, { bias });
    this.v_proj = new Linear(hidden_size, keyHeadsOf(config) * width, { bias });
    this.o_proj = new Linear(num_attention_heads * width, hidden_size, { bias: config.hasOutputBias ?? bias });
    if (config.normalizesHeads) [this.q_norm, this.k_norm] = [rmsNorm(config, width), rmsNorm(config, width)];
  }

  forward(x: tf.Tensor, { rotate, visible, cache }: Context, layer: number): tf.Tensor {
    const config = this.#config;
    const project = (linear: Linear, heads: number, norm?: RMSNorm): tf.Tensor => {
      const y = linear.forward(x);
      return splitHeads(norm ? tf.reshape(norm.forward(tf.reshape(y, [-1, widthOf(config)])), y.shape) : y, heads);
    };
    const query = rotate(project(this.q_proj, config.num_attention_heads, this.q_norm));
    const key = rotate(project(this.k_proj, keyHeadsOf(config), this.k_norm));
    const value = project(this.v_proj, keyHeadsOf(config));
    const [keys, values] = cache?.extend(layer, key, value) ?? [key, value];
    const options = { ...visible, scale: config.attentionScale, dropout: this.training ? config.attention_dropout : 0 };
    return this.o_proj.forward(joinHeads(attention(query, keys, values, options)));
  }
}

class GatedMlp extends Module {
  readonly gate_proj: Linear;
  readonly up_proj: Linear;
  readonly down_proj: Linear;
  readonly #activate: Activation;

  constructor({ hidden_size, intermediate_size, mlp_bias: bias, hidden_act }: LlamaConfig) {
    super();
    this.gate_proj = new Linear(hidden_size, intermediate_size, { bias });
    this.up_proj = new Linear(hidden_size, intermediate_size, { bias });
    this.down_proj = new Linear(intermediate_size, hidden_size, { bias });
    this.#activate = activation(hidden_act);
  }

  forward(x: tf.Tensor): tf.Tensor {
    return this.down_proj.forward(tf.mul(this.#activate(this.gate_proj.forward(x)), this.up_proj.forward(x)));
  }
}

export class LlamaLayer extends Module {
  readonly self_attn: Attention;
  readonly mlp: GatedMlp;
  readonly input_layernorm: RMSNorm;
  readonly post_attention_layernorm: RMSNorm;

  constructor(config: LlamaConfig) {
    super();
    this.self_attn = new Attention(config);
    this.mlp = new GatedMlp(config);
    this.input_layernorm = rmsNorm(config);
    this.post_attention_layernorm = rmsNorm(config);
  }

  forward(x: tf.Tensor, context: Context, index: number): tf.Tensor {
    const attended = tf.add(x, this.self_attn.forward(this.input_layernorm.forward(x), context, index));
    return tf.add(attended, this.mlp.forward(this.post_attention_layernorm.forward(attended)));
  }
}

export class Llama extends Module implements Decoder {
  readonly embed_tokens: Embedding;
  readonly layers: LlamaLayer[];
  readonly norm: RMSNorm;
  readonly maxLength = Infinity;
  readonly config: LlamaConfig;
  readonly layerTypes: LayerType[];
  readonly rotaries: Map<LayerType, Rotary>;

  constructor(config: LlamaConfig, Layer = LlamaLayer) {
    super();
    const { vocab_size, pad_token_id, rope = () => ropeOf(config, config.rope_theta) } = (this.config = config);
    const paddingIndex = pad_token_id === null ? undefined : pad_token_id + (pad_token_id < 0 ? vocab_size : 0);
    this.embed_tokens = new Embedding(vocab_size, config.hidden_size, { paddingIndex });
    this.layers = repeat(config.num_hidden_layers, () => new Layer(config));
    this.norm = rmsNorm(config);
    this.layerTypes = config.layerTypes ?? this.layers.map(() => 'full_attention');
    this.rotaries = new Map(
      [...new Set(this.layerTypes)].map((type) => [type, new Rotary(rope(type), widthOf(config))]),
    );
  }

  get cacheShape(): Decoder['cacheShape'] {
    return { layers: this.layers.length, heads: keyHeadsOf(this.config), width: widthOf(this.config) };
  }

  forward(x: TextInputs): tf.Tensor {
    const { window, embeddingScale, isBidirectional } = this.config;
    const contexts = new Map<LayerType, Context>();
    for (const [type, rotary] of this.rotaries) {
      const visible = visibility(x, !isBidirectional, type === 'sliding_attention' ? window : null);
      contexts.set(type, { rotate: rotary.at(positionsOf(x)), visible, cache: x.cache });
    }
    const embedded = this.embed_tokens.forward(x.input_ids);
    const run = (layer: LlamaLayer, hidden: tf.Tensor, index: number): tf.Tensor =>
      layer.forward(hidden, contexts.get(this.layerTypes[index]!)!, index);
    return this.norm.forward(
      through(this.layers, embeddingScale ? tf.mul(embedded, embeddingScale) : embedded, run, x.cache),
    );
  }
}

/** What the variations have in common. */
export const LLAMA_LIKE = {
  prefix: 'model',
  takes: 'text',
  fixed: { is_causal: true },
  lora: /\b(q|k|v|o|gate|up|down)_proj\b/,
  unused: /rotary_emb\.inv_freq$/,
  heads: {
    'causal-lm': (config, body) => new LanguageModelHead(body.embed_tokens, config.tie_word_embeddings),
    'sequence-classification': (config, _, labels) =>
      new LastTokenClassifier(config.hidden_size, labels, config.pad_token_id),
  },
} satisfies Partial<Architecture<LlamaConfig, Llama>>;

export const llama = architecture({
  ...LLAMA_LIKE,
  name: 'Llama',
  defaults: LLAMA_DEFAULTS,
  body: (config) => new Llama(config),
});
