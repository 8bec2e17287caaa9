// "Gemma 3 Technical Report". It is Llama with a norm after each block too, and with most layers seeing only a window.
import * as tf from '@tensorflow/tfjs';
import type { RMSNorm } from '@x/tfjs-backend';
import { architecture } from '../parts/architecture.ts';
import { LanguageModelHead } from '../parts/heads.ts';
import { layerTypesOf, ropeOf, type LayerType } from '../parts/rotary.ts';
import { Llama, LLAMA_DEFAULTS, LLAMA_LIKE, LlamaLayer, rmsNorm, type Context, type LlamaConfig } from './llama.ts';

const DEFAULTS = {
  ...LLAMA_DEFAULTS,
  vocab_size: 262208,
  hidden_size: 2304,
  intermediate_size: 9216,
  num_hidden_layers: 26,
  num_attention_heads: 8,
  num_key_value_heads: 4 as number | null,
  head_dim: 256 as number | null,
  hidden_activation: 'gelu_pytorch_tanh',
  max_position_embeddings: 131072,
  rope_theta: 1e6,
  rope_local_base_freq: 10000,
  query_pre_attn_scalar: 256,
  sliding_window: 4096 as number | null,
  sliding_window_pattern: 6,
  layer_types: null as LayerType[] | null,
  final_logit_softcapping: null as number | null,
  use_bidirectional_attention: false,
  pad_token_id: 0 as number | null,
  tie_word_embeddings: true,
};

class GemmaLayer extends LlamaLayer {
  readonly pre_feedforward_layernorm: RMSNorm;
  readonly post_feedforward_layernorm: RMSNorm;

  constructor(config: LlamaConfig) {
    super(config);
    this.pre_feedforward_layernorm = rmsNorm(config);
    this.post_feedforward_layernorm = rmsNorm(config);
  }

  override forward(x: tf.Tensor, context: Context, index: number): tf.Tensor {
    const attention = this.self_attn.forward(this.input_layernorm.forward(x), context, index);
    const attended = tf.add(x, this.post_attention_layernorm.forward(attention));
    const mlp = this.mlp.forward(this.pre_feedforward_layernorm.forward(attended));
    return tf.add(attended, this.post_feedforward_layernorm.forward(mlp));
  }
}

function asLlama(config: typeof DEFAULTS): LlamaConfig {
  const { sliding_window: window, use_bidirectional_attention: isBidirectional } = config;
  return {
    ...config,
    hidden_act: config.hidden_activation,
    mlp_bias: false,
    layerTypes: layerTypesOf(config, (index) => (index + 1) % config.sliding_window_pattern !== 0),
    window: window && isBidirectional ? Math.floor(window / 2) + 1 : window,
    rope: (type) =>
      type === 'full_attention'
        ? ropeOf(config, config.rope_theta, type)
        : ropeOf(config, config.rope_local_base_freq, type, false),
    normalizesHeads: true,
    normOffset: 1,
    attentionScale: config.query_pre_attn_scalar ** -0.5,
    embeddingScale: Math.sqrt(config.hidden_size),
    isBidirectional,
  };
}

export const gemma3 = architecture({
  ...LLAMA_LIKE,
  name: 'Gemma3Text',
  classNames: { 'causal-lm': 'Gemma3ForCausalLM' },
  defaults: DEFAULTS,
  fixed: { ...LLAMA_LIKE.fixed, attn_logit_softcapping: null },
  body: (config) => new Llama(asLlama(config), GemmaLayer),
  heads: {
    ...LLAMA_LIKE.heads,
    'causal-lm': (config, body) =>
      new LanguageModelHead(body.embed_tokens, config.tie_word_embeddings, config.final_logit_softcapping),
  },
});
