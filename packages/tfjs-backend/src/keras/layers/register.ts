import * as tf from '@tensorflow/tfjs';
import { trustClasses } from '@x/tfjs-patches/internal';
import { KerasOperation } from '../operations/operation-layer.ts';
import { Attention } from './attention.ts';
import { EinsumDense } from './einsum-dense.ts';
import { GroupedQueryAttention } from './grouped-query-attention.ts';
import { LayerScale } from './layer-scale.ts';
import { RandomPicture } from './random-picture.ts';
import { MaskEndingRmsNormalization } from './rms-normalization.ts';

/** Registers these layers so that saved models load. Compiled steps may skip all of them but `RandomPicture`. */
export function registerKerasLayers(): void {
  for (const layer of [
    Attention,
    EinsumDense,
    GroupedQueryAttention,
    KerasOperation,
    LayerScale,
    MaskEndingRmsNormalization,
  ]) {
    tf.serialization.SerializationMap.register<tf.layers.Layer>(layer);
    trustClasses(layer.prototype);
  }
  tf.serialization.SerializationMap.register<tf.layers.Layer>(RandomPicture);
}
