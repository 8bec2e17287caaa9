// Qwen2 is Llama with biases on the queries, keys and values. Qwen3 normalizes each head's queries and keys instead.
import { architecture } from '../parts/architecture.ts';
import { layerTypesOf, type LayerType } from '../parts/rotary.ts';
import { Llama, LLAMA_DEFAULTS, LLAMA_LIKE, type LlamaConfig } from './llama.ts';

const DEFAULTS = {
  ...LLAMA_DEFAULTS,
  vocab_size: 151936,
  intermediate_size: 22016,
  num_key_value_heads: 32 as number | null,
  max_position_embeddings: 32768,
  use_sliding_window: false,
  sliding_window: 4096 as number | null,
  max_window_layers: 28,
  layer_types: null as LayerType[] | null,
};

function withWindows(config: typeof DEFAULTS): LlamaConfig {
  const window = config.use_sliding_window ? config.sliding_window : null;
  const layerTypes = layerTypesOf(config, (index) => window !== null && index >= config.max_window_layers);
  return { ...config, mlp_bias: false, window, layerTypes };
}

export const qwen2 = architecture({
  ...LLAMA_LIKE,
  name: 'Qwen2',
  defaults: DEFAULTS,
  body: (config) => new Llama({ ...withWindows(config), attention_bias: true, hasOutputBias: false }),
});

export const qwen3 = architecture({
  ...LLAMA_LIKE,
  name: 'Qwen3',
  defaults: { ...DEFAULTS, head_dim: 128 as number | null },
  body: (config) => new Llama({ ...withWindows(config), normalizesHeads: true }),
});
