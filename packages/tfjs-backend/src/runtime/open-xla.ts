import { join } from 'node:path';
import { setupHome } from '@x/executor-tensorflow/internal';
import { findPlugin, XlaExecutor } from '@x/executor-xla';
import { checkGpu } from './check-gpu.ts';
import { chooseOwnGpu } from './own-gpu.ts';
import type { Precision } from './placement.ts';

export const JAX_VERSION = '0.10.2';

/** The folder of the set-up home that holds JAX's plug-in and NVIDIA's libraries. */
export const CUDA_FOLDER = `jax-cuda12-${JAX_VERSION}`;

export const findXla = (): string | undefined => findPlugin([join(setupHome(), CUDA_FOLDER)]);

/** One executor for each plug-in and precision, so that weights stay where they are. */
const started = new Map<string, XlaExecutor>();

/** Starts XLA, once it has passed its check. */
export async function openXla(precision: Precision): Promise<XlaExecutor> {
  const plugin = findXla();
  if (!plugin && process.platform !== 'linux')
    throw new Error("XLA's plug-in for CUDA is for Linux only. On Windows, use WSL.");
  if (!plugin) {
    throw new Error(
      "XLA's plug-in for CUDA is not installed. Run `npx x-train-setup --cuda`, activate a Python that has JAX for CUDA, " +
        'or name the file in X_TRAIN_PJRT.',
    );
  }
  const key = `${precision} ${plugin}`;
  if (!started.has(key)) {
    chooseOwnGpu();
    // XLA would log a screenful of notes, and each error twice.
    process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
    const executor = new XlaExecutor({ plugin, precision, cacheFolder: join(setupHome(), 'xla-programs') });
    await checkGpu(executor, executor.deviceName, { roundsFactors: precision === 'bfloat16' });
    started.set(key, executor);
  }
  return started.get(key)!;
}
