import * as tfjs from '@tensorflow/tfjs';
import { replaced } from './base/replace-functions.ts';
import { trustGradients } from './kernels/registry.ts';
import { trustStockClasses } from './layers/stock-code.ts';
import type { PatchedTfjs } from './patched-types.ts';
import { patches } from './patches.ts';

let patched: PatchedTfjs | undefined;

/** Changes the global state of TensorFlow.js, once, and gives its namespace with our versions of its functions. */
export function installPatches(): PatchedTfjs {
  if (patched) return patched;
  for (const { install } of patches) install();
  trustStockClasses();
  trustGradients();
  return (patched = { ...tfjs, ...replaced } as PatchedTfjs);
}
