import * as tf from '@tensorflow/tfjs';
import { hooks } from '../base/hooks.ts';
import { wrap } from '../base/patch.ts';

export function hookKernelCalls(): void {
  const engine = tf.engine();
  wrap(engine, 'runKernel', (stock) => (name, inputs, attrs) => {
    hooks.beforeKernel(name);
    return stock.call(engine, name, inputs, attrs);
  });
}
