import type { Scale } from './workloads.ts';

/** A published architecture at its real size, with random weights. published_time.py writes its folder, and times PyTorch on it. */
export interface Published {
  /** The class of transformers, and its config. */
  architecture: string;
  config: Record<string, unknown>;
  /** The type in which the model is published. Both sides compute in float32. */
  storedAs: 'float32' | 'bfloat16';
  batchSize: number;
  /** The tokens of a text, or the side of a picture. */
  length: number;
  /** Steps in one timed pass. */
  steps: number;
  /** The rank of a LoRA on the queries and the values. Without it, every weight is trained. */
  loraRank?: number;
}

const SMOLLM = {
  ...{ vocab_size: 49_152, hidden_size: 576, intermediate_size: 1536, num_hidden_layers: 30 },
  ...{ num_attention_heads: 9, num_key_value_heads: 3, tie_word_embeddings: true },
};

export const published = {
  resnet18: {
    architecture: 'ResNetForImageClassification',
    config: { layer_type: 'basic', depths: [2, 2, 2, 2], hidden_sizes: [64, 128, 256, 512], num_labels: 10 },
    ...{ storedAs: 'float32', batchSize: 16, length: 128, steps: 3 },
  },
  minilm: {
    architecture: 'BertForSequenceClassification',
    config: { hidden_size: 384, intermediate_size: 1536, num_hidden_layers: 6, num_attention_heads: 12, num_labels: 2 },
    ...{ storedAs: 'float32', batchSize: 16, length: 64, steps: 3 },
  },
  vit: {
    architecture: 'ViTForImageClassification',
    config: { hidden_size: 192, intermediate_size: 768, num_hidden_layers: 12, num_attention_heads: 3, num_labels: 10 },
    ...{ storedAs: 'float32', batchSize: 8, length: 224, steps: 3 },
  },
  smollm: {
    architecture: 'LlamaForCausalLM',
    config: SMOLLM,
    ...{ storedAs: 'bfloat16', batchSize: 2, length: 256, steps: 1, loraRank: 8 },
  },
} satisfies Record<string, Published>;

/** Qwen3-0.6B is there for its memory, and counts in no mean. */
export const qwen: Published = {
  architecture: 'Qwen3ForCausalLM',
  config: {
    ...{ vocab_size: 151_936, hidden_size: 1024, intermediate_size: 3072, num_hidden_layers: 28, head_dim: 128 },
    ...{ num_attention_heads: 16, num_key_value_heads: 8, tie_word_embeddings: true },
  },
  ...{ storedAs: 'bfloat16', batchSize: 1, length: 1024, steps: 1, loraRank: 8 },
};

/** The factor on the length is for texts only, and that on the width makes the feed-forward layers or the stages wider. */
export function scaledModel(model: Published, scale: Scale): Published {
  const times = (size: unknown, factor: number): number => Math.max(1, Math.round((size as number) * factor));
  const { hidden_sizes, intermediate_size } = model.config;
  const widths = Array.isArray(hidden_sizes)
    ? { hidden_sizes: hidden_sizes.map((size) => times(size, scale.width)) }
    : { intermediate_size: times(intermediate_size, scale.width) };
  const length = model.architecture.includes('Image') ? model.length : times(model.length, scale.length);
  const positions = model.architecture.startsWith('Bert') && { max_position_embeddings: Math.max(512, length) };
  return {
    ...model,
    config: { ...model.config, ...widths, ...positions },
    batchSize: times(model.batchSize, scale.batch),
    length,
  };
}
