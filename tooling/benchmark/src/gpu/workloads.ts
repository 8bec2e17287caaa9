import { published, type Published } from '../published.ts';

/** The benchmark's published models, at batches for a card of 80 GB that leave room for eager PyTorch in float32. */
export const gpuWorkloads: Record<string, Published> = {
  resnet18: { ...published.resnet18, batchSize: 2048, steps: 5 },
  minilm: { ...published.minilm, batchSize: 1024, length: 128, steps: 5 },
  vit: { ...published.vit, batchSize: 768, steps: 5 },
  smollm: { ...published.smollm, batchSize: 32, length: 512, steps: 5 },
};

/** The same architecture, small enough to try the pack where there is no GPU. */
export function tiny(model: Published): Published {
  const isResNet = 'depths' in model.config;
  const vocabulary = model.architecture.includes('Image') ? { image_size: 32 } : { vocab_size: 64 };
  const sizes = isResNet
    ? { depths: [1], hidden_sizes: [8], embedding_size: 8 }
    : { num_hidden_layers: 1, hidden_size: 72, intermediate_size: 32, ...vocabulary };
  return { ...model, config: { ...model.config, ...sizes }, batchSize: 2, length: 32, steps: 1 };
}
