import * as tf from '@tensorflow/tfjs';
import { trustClasses } from '@x/tfjs-patches/internal';
import { GroupNormalization } from './group-normalization.ts';
import { MultiHeadAttention } from './multi-head-attention.ts';
import { Normalization } from './normalization.ts';
import { PositionEmbedding } from './position-embedding.ts';
import { RmsNormalization } from './rms-normalization.ts';
import { SpatialDropout } from './spatial-dropout.ts';
import { StochasticDepth } from './stochastic-depth.ts';
import { StopGradient } from './stop-gradient.ts';

export const OUR_LAYERS = [
  GroupNormalization,
  MultiHeadAttention,
  Normalization,
  PositionEmbedding,
  RmsNormalization,
  SpatialDropout,
  StochasticDepth,
  StopGradient,
];

/**
 * Registers our layers, so that saved models load, and marks them as our own code, so that a compiled step may skip
 * them.
 */
export function installLayers(): void {
  for (const layer of OUR_LAYERS) {
    tf.serialization.registerClass<tf.layers.Layer>(layer);
    trustClasses(layer.prototype);
  }
}
