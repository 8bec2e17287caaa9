import * as tf from '@tensorflow/tfjs';
import { engine, offTape, retain, type InputGradients, type TapeNode } from '../base/engine.ts';

interface CustomResult<Y extends tf.Tensor> {
  value: Y;
  gradFunc: (dy: Y, saved: tf.Tensor[]) => tf.Tensor | tf.Tensor[];
}

function byPosition(gradients: tf.Tensor[], count: number): InputGradients {
  if (gradients.length !== count || !gradients.every((gradient) => gradient instanceof tf.Tensor)) {
    throw new Error(`The gradFunc of a customGrad must return one tensor for each of its ${count} inputs.`);
  }
  return Object.fromEntries(gradients.map((gradient, i) => [i, () => gradient]));
}

/**
 * Takes the place of the engine's `customGrad`. Under a gradient of a gradient it records the forward function too,
 * so that what `gradFunc` uses stays connected to the inputs.
 */
export function customGrad<Y extends tf.Tensor>(
  f: (...args: (tf.Tensor | tf.GradSaveFunc)[]) => CustomResult<Y>,
): (...inputs: (tf.Tensor | tf.GradSaveFunc)[]) => Y {
  if (typeof f !== 'function') throw new Error('customGrad takes a function.');

  function forward(inputs: tf.Tensor[], save: tf.GradSaveFunc): CustomResult<Y> {
    const result = f(...inputs, save);
    if (result.value instanceof tf.Tensor && typeof result.gradFunc === 'function') return result;
    throw new Error('The function given to customGrad must return { value, gradFunc }: a tensor and a function.');
  }

  function recorded(inputs: tf.Tensor[], tape: TapeNode[]): Y {
    const saved: tf.Tensor[] = [];
    const run = (): CustomResult<Y> =>
      forward(inputs, (tensors) => {
        tf.dispose(saved.splice(0, saved.length, ...tensors.map(retain)));
      });
    const node: TapeNode = { kernelName: 'customGrad', inputs: { ...(inputs as object) }, outputs: [], saved };
    try {
      const { value, gradFunc } = engine().state.gradientDepth > 1 ? run() : offTape(run);
      const output = offTape(() => tf.clone(value));
      // A saved result stands for the output, whose gradient is the custom one.
      if (!inputs.includes(value)) {
        for (const tensor of saved) if (tensor.id === value.id) Object.assign(tensor, { id: output.id });
      }
      node.outputs = [output];
      node.gradient = ([dy]) => byPosition([gradFunc(dy as Y, saved)].flat(), inputs.length);
      return output;
    } finally {
      tape.push(node);
    }
  }

  return (...inputs) => {
    if (!inputs.every((input) => input instanceof tf.Tensor)) {
      throw new Error('A function made by customGrad takes tensors only.');
    }
    const tape = engine().isTapeOn() ? engine().state.activeTape : null;
    return tf.tidy(() => (tape ? recorded(inputs, tape) : forward(inputs, () => {}).value));
  };
}
