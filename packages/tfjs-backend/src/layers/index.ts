export { freeze, unfreeze } from './freeze.ts';
export { GroupNormalization, type GroupNormalizationOptions } from './group-normalization.ts';
export { MultiHeadAttention, type MultiHeadAttentionOptions } from './multi-head-attention.ts';
export { Normalization, type NormalizationOptions } from './normalization.ts';
export { PositionEmbedding, type PositionEmbeddingOptions } from './position-embedding.ts';
export { RmsNormalization, type RmsNormalizationOptions } from './rms-normalization.ts';
export { SpatialDropout, type SpatialDropoutOptions } from './spatial-dropout.ts';
export { StochasticDepth, type StochasticDepthOptions } from './stochastic-depth.ts';
export { StopGradient, stopGradient } from './stop-gradient.ts';
