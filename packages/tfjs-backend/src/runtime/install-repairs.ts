import { createRequire } from 'node:module';
import * as tfjs from '@tensorflow/tfjs';
import { installGradients, repairedOps } from '../gradients/index.ts';
import { installLayers } from '../layers/index.ts';
import { seededOps } from '../random/seeded-ops.ts';
import { installTensorScopes } from '../steps/tensor-scope.ts';
import { installStockOptimizerRepairs } from '../stock-optimizers/index.ts';

let repaired: typeof tfjs | undefined;

/** Changes tfjs's global state, once, and gives the namespace with our versions of its functions. */
export function installRepairs(): typeof tfjs {
  if (repaired) return repaired;
  installGradients();
  installLayers();
  installTensorScopes();
  installStockOptimizerRepairs();
  // tfjs-layers looks its ops up in these exports on every call.
  const requireAsTfjs = createRequire(createRequire(import.meta.url).resolve('@tensorflow/tfjs'));
  Object.assign(requireAsTfjs('@tensorflow/tfjs-core'), seededOps);
  repaired = { ...tfjs, ...repairedOps, ...seededOps } as typeof tfjs;
  return repaired;
}
