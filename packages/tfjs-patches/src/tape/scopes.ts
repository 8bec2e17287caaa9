import * as tf from '@tensorflow/tfjs';
import { engine } from '../base/engine.ts';

/** Every tensor in a value, at any depth of arrays, objects, Maps and Sets. */
function tensorsIn(container: unknown): tf.Tensor[] {
  if (container instanceof tf.Tensor) return [container];
  const tensors: tf.Tensor[] = [];
  // A Set's iterator also visits what is added on the way, once each.
  const found = new Set([container]);
  for (const value of found) {
    if (value instanceof tf.Tensor) tensors.push(value);
    else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)) {
      const children = value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
      for (const child of children) if (typeof child === 'object') found.add(child);
    }
  }
  return tensors;
}

const asyncError = (): Error =>
  new Error(
    'tf.tidy cannot run an async function: it would free tensors at the first await and leak the later ones. ' +
      'Await outside tidy, and give it only the synchronous part.',
  );

/** Takes the place of the engine's `tidy`. */
export function tidy<Result>(nameOrRun: string | (() => Result), run?: () => Result): Result {
  const body = run ?? nameOrRun;
  if (typeof body !== 'function') throw new Error('tf.tidy takes a function, or a name and a function.');
  if (body.constructor.name === 'AsyncFunction') throw asyncError();

  let survivors: tf.Tensor[] = [];
  engine().startScope(typeof nameOrRun === 'string' ? nameOrRun : undefined);
  try {
    const result = body();
    if (result instanceof Promise) {
      // It is likely to fail on a freed tensor, which would hide the cause.
      result.catch(() => {});
      throw asyncError();
    }
    survivors = tensorsIn(result);
    return result;
  } finally {
    engine().endScope(survivors);
  }
}

/** Frees every tensor in a value, at any depth of arrays, objects, Maps and Sets. */
export function dispose(container: unknown): void {
  for (const tensor of tensorsIn(container)) tensor.dispose();
}
