import { join } from 'node:path';
import { setupHome } from '@x/executor-tensorflow/internal';
import { findPlugin, XlaExecutor } from '@x/executor-xla';
import { checkGpu } from './check-gpu.ts';
import { chooseOwnGpu } from './own-gpu.ts';
import type { Precision } from './placement.ts';

export const JAX_VERSION = '0.10.2';

/** `x-train-setup --cuda` installs JAX's plug-in and NVIDIA's libraries in this subfolder of `setupHome()`. */
export const CUDA_FOLDER = `jax-cuda12-${JAX_VERSION}`;

export const findXla = (): string | undefined => findPlugin([join(setupHome(), CUDA_FOLDER)]);

/** Executors are cached by plug-in and precision, so that another `useRuntime` does not move the weights. */
const started = new Map<string, XlaExecutor>();

/** Starts XLA, and throws unless it passes `checkGpu`. */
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
    // XLA's log is silenced by default, because it is verbose and repeats each error.
    process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
    const executor = new XlaExecutor({ plugin, precision, cacheFolder: join(setupHome(), 'xla-programs') });
    await checkGpu(executor, executor.deviceName, { roundsFactors: precision === 'bfloat16' });
    started.set(key, executor);
  }
  return started.get(key)!;
}
