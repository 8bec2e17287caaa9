import * as tfjs from '@tensorflow/tfjs';
import { installGradients, repairedOps } from '../gradients/index.ts';
import { installLayers } from '../layers/index.ts';
import { loadAddon } from '../native/load-addon.ts';

let installed = false;
export async function useRuntime(
  options: { device?: 'auto' | 'gpu' | 'cpu' | 'js'; seed?: number } = {},
): Promise<{ tf: typeof tfjs }> {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  if (options.device !== 'js') loadAddon();
  await tfjs.setBackend(options.device === 'js' ? 'cpu' : 'tensorflow');
  if (!installed) {
    installGradients();
    installLayers();
  }
  installed = true;
  return { tf: { ...tfjs, ...repairedOps } };
}
