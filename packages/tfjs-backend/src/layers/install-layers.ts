import * as tf from '@tensorflow/tfjs';
import { trustClasses } from '@x/tfjs-patches';
import { GroupNormalization } from './group-normalization.ts';
import { MultiHeadAttention } from './multi-head-attention.ts';
import { PositionEmbedding } from './position-embedding.ts';
import { RmsNormalization } from './rms-normalization.ts';
import { StopGradient } from './stop-gradient.ts';

/** Registers our layers, so that saved models load, and lets a compiled step skip them: their settings never change. */
export function installLayers(): void {
  for (const layer of [GroupNormalization, MultiHeadAttention, PositionEmbedding, RmsNormalization, StopGradient]) {
    tf.serialization.registerClass<tf.layers.Layer>(layer);
    trustClasses(layer.prototype);
  }
}
