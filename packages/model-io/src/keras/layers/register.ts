import * as tf from '@tensorflow/tfjs';
import { trustClasses } from '@x/tfjs-patches/internal';
import { KerasOperation } from '../operations/operation-layer.ts';
import { Attention } from './attention.ts';
import { LayerScale } from './layer-scale.ts';

/** Lets a saved model with these layers load, and a compiled step skip them: their settings never change. */
export function registerKerasLayers(): void {
  for (const layer of [Attention, KerasOperation, LayerScale]) {
    tf.serialization.SerializationMap.register<tf.layers.Layer>(layer);
    trustClasses(layer.prototype);
  }
}
