import * as tf from '@tensorflow/tfjs';
import { Builder, expand, type Attrs, type Value } from '@x/graph';
import { eagerOps } from './eager-ops.ts';

/** Computes the ops of a graph with those of tfjs, which the tape sees. Its values are tensors. */
class EagerBuilder extends Builder {
  apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    const run = eagerOps[op];
    return run ? ([run(inputs as never, attrs as never)].flat() as Value[]) : expand(this, op, inputs, attrs);
  }

  override scoped(run: () => Value[]): Value[] {
    return tf.tidy(run as () => tf.Tensor[]) as Value[];
  }
}

export const eagerBuilder: Builder = new EagerBuilder();
