import * as tf from '@tensorflow/tfjs';
import type { NativeBackend } from '../../native/binding.ts';
import { engine, offTape, retain, type InputGradients, type TapeNode } from './engine.ts';

interface CustomResult<Y extends tf.Tensor> {
  value: Y;
  gradFunc: (dy: Y, saved: tf.Tensor[]) => tf.Tensor | tf.Tensor[];
}

let customDepth = 0;

function inCustomCode<Result>(run: () => Result): Result {
  customDepth++;
  try {
    return run();
  } finally {
    customDepth--;
  }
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
      const { value, gradFunc } = engine().state.gradientDepth > 1 ? inCustomCode(run) : offTape(run);
      const output = offTape(() => tf.clone(value));
      // A saved result stands for the output, whose gradient is the custom one.
      if (!inputs.includes(value)) {
        for (const tensor of saved) if (tensor.id === value.id) Object.assign(tensor, { id: output.id });
      }
      node.outputs = [output];
      node.gradient = ([dy]) => byPosition([inCustomCode(() => gradFunc(dy as Y, saved))].flat(), inputs.length);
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

/** Makes a second derivative throw, where it would drop a term, when it meets a bare TensorFlow op in a customGrad. */
export function guardBareOps(backend: NativeBackend): void {
  const execute = backend.executeMultipleOutputs.bind(backend);
  backend.executeMultipleOutputs = (kernelName, attributes, inputs, count) => {
    const outputs = execute(kernelName, attributes, inputs, count);
    if (customDepth > 0 && engine().isTapeOn()) {
      const gradient = (): never => {
        throw new Error(
          `Cannot compute a second derivative through the fused op ${kernelName}. ` +
            'Write this part of the model with plain tf ops.',
        );
      };
      engine().state.activeTape?.push({ kernelName, inputs: { ...(inputs as object) }, outputs, saved: [], gradient });
    }
    return outputs;
  };
}
