import type * as tf from '@tensorflow/tfjs';
import type { EngineScope } from '@x/events';
import { AsyncContext } from '@x/platform';
import { splitTensors } from '../compile/tensor-tree.ts';

/**
 * This set collects the tensors that the running step or loader makes. Unlike `tf.tidy`, it works across awaits. It
 * must never collect tensors that unrelated code in a web page makes meanwhile.
 */
const owner = new AsyncContext<Set<tf.Tensor>>('until-return');

export function onLooseTensor(tensor: tf.Tensor): void {
  owner.get()?.add(tensor);
}

/**
 * Makes an Engine free the tensors that its step and its data make, async ones too: `new Engine(step, { scope })`.
 * A batch and an output last until the next step begins. Tensors made elsewhere, and kept ones, are left alone.
 */
export function tensorScope(): EngineScope {
  const ofStep = new Set<tf.Tensor>();
  /**
   * The loader's tensors are collected apart from the step's, since it may keep some for the whole pass or make batches
   * ahead.
   */
  const ofData = new Set<tf.Tensor>();
  let ofNextBatch: tf.Tensor[] = [];
  let pruneAt = 0;

  function free(tensors: Set<tf.Tensor>): void {
    for (const tensor of tensors) if (!tensor.kept) tensor.dispose();
    tensors.clear();
  }

  function sort<Next>(next: Next): Next {
    const { done, value } = next as IteratorResult<unknown>;
    if (done) free(ofData);
    else if (ofData.size > 0)
      ofNextBatch.push(...splitTensors(value).tensors.filter((tensor) => ofData.delete(tensor)));
    if (ofData.size > pruneAt) {
      for (const tensor of ofData) if (tensor.isDisposed) ofData.delete(tensor);
      pruneAt = 2 * ofData.size;
    }
    return next;
  }

  return {
    fetch<Next>(fetchNext: () => Next): Next {
      const next = owner.run(ofData, fetchNext);
      return next instanceof Promise ? (next.then(sort) as Next) : sort(next);
    },
    step(run) {
      free(ofStep);
      for (const tensor of ofNextBatch) ofStep.add(tensor);
      ofNextBatch = [];
      return owner.run(ofStep, run);
    },
    close() {
      [ofStep, ofData, new Set(ofNextBatch.splice(0))].forEach(free);
    },
  };
}
