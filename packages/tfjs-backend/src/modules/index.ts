export { Dropout, Embedding, Linear, Sequential } from './basic.ts';
export { Conv2d, type Conv2dOptions } from './convolution.ts';
export { attention, gelu, silu, type AttentionOptions } from './functions.ts';
export { Module, type Mode } from './module.ts';
export { BatchNorm, LayerNorm, RMSNorm } from './normalization.ts';
export { buffer, skipInit } from './weights.ts';
