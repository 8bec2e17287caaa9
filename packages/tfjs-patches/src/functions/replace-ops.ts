import * as tf from '@tensorflow/tfjs';
import { replaceFunctions } from '../base/replace-functions.ts';

/** Replaces ops whose fault lies before the kernel, where no registry reaches, as functions and as chained methods. */
export function replaceOps(ops: Record<string, (x: never, ...rest: never[]) => tf.Tensor>): void {
  replaceFunctions(ops);
  for (const [name, op] of Object.entries(ops)) {
    Object.assign(tf.Tensor.prototype, {
      [name](this: never, ...rest: never[]) {
        return op(this, ...rest);
      },
    });
  }
}
