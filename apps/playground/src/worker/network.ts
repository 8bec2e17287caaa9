import type { LayersModel, Runtime } from '@x/train';
import { SIDE } from '../messages.ts';

export function buildNetwork({ layers, sequential }: Runtime['tf']): LayersModel {
  return sequential({
    layers: [
      layers.conv2d({ inputShape: [SIDE, SIDE, 1], filters: 16, kernelSize: 3, padding: 'same', activation: 'relu' }),
      layers.conv2d({ filters: 32, kernelSize: 3, activation: 'relu' }),
      layers.maxPooling2d({ poolSize: 2 }),
      layers.flatten(),
      layers.dropout({ rate: 0.2 }),
      layers.dense({ units: 10 }),
    ],
  });
}
