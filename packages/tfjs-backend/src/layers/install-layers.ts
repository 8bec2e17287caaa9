import * as tf from '@tensorflow/tfjs';
import { GroupNormalization } from './group-normalization.ts';
import { MultiHeadAttention } from './multi-head-attention.ts';
import { gelu } from './ops/gelu.ts';
import { PositionEmbedding } from './position-embedding.ts';
import { RmsNormalization } from './rms-normalization.ts';
import { repairConvolutions } from './stock/convolution.ts';
import { fuseLstm } from './stock/lstm.ts';
import { repairNormalization } from './stock/normalization.ts';
import { stockClass } from './stock/patch.ts';
import { repairRecurrentDropout } from './stock/recurrent-dropout.ts';
import { repairSavedLoss } from './stock/saved-loss.ts';
import { repairSubLayers } from './stock/sub-layers.ts';
import { repairTrainable } from './stock/trainable.ts';
import { repairGetWeights, repairWeightLists } from './stock/weight-lists.ts';
import { StopGradient } from './stop-gradient.ts';

/** Registers our layers, so that saved models load, and repairs the stock ones. */
export function installLayers(): void {
  for (const layer of [GroupNormalization, MultiHeadAttention, PositionEmbedding, RmsNormalization, StopGradient]) {
    tf.serialization.registerClass<tf.layers.Layer>(layer);
  }
  stockClass<{ apply: typeof gelu }>('gelu').prototype.apply = gelu;
  repairNormalization();
  repairConvolutions();
  repairRecurrentDropout();
  fuseLstm();
  repairTrainable();
  repairWeightLists();
  repairGetWeights();
  repairSubLayers();
  repairSavedLoss();
}
