import * as tf from '@tensorflow/tfjs';
import { engine } from '../base/engine.ts';
import { hooks } from '../base/hooks.ts';
import { wrap } from '../base/patch.ts';

export function hookTensorLifetimes(): void {
  wrap(engine(), 'track', (stock) => (tensor) => {
    if (!tf.engine().state.activeScope) hooks.onLooseTensor(tensor);
    return stock.call(engine(), tensor);
  });
  wrap(tf.engine(), 'removeDataId', (stock) => (dataId, backend) => {
    hooks.onDataFreed(dataId);
    stock.call(tf.engine(), dataId, backend);
  });
}
