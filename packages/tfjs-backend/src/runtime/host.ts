import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { getLocalWorldSize } from '@x/distributed';
import type { XlaExecutor } from '@x/executor-xla';
import { cpuQuota } from './cpu-quota.ts';
import type { Choice, Precision, Wish } from './placement.ts';

/** More threads than these spend their time waiting for each other. */
const MAX_DEFAULT_THREADS = 64;

export const startTensorFlow = async (wish: Wish): Promise<Choice> =>
  (await import('./start-tensorflow.ts')).start(wish, ownCores());

export const hasXla = async (): Promise<boolean> => (await import('./open-xla.ts')).findXla() !== undefined;

export const openXla = async (precision: Precision): Promise<XlaExecutor> =>
  (await import('./open-xla.ts')).openXla(precision);

/** Lists the folders in which `x-train-setup` may have installed onnxruntime-node. */
export async function onnxFolders(): Promise<string[]> {
  const [{ setupHome }, { ONNX_VERSION }] = await Promise.all([
    import('@x/executor-tensorflow/internal'),
    import('@x/executor-onnx'),
  ]);
  return [join(setupHome(), `onnxruntime-${ONNX_VERSION}`)];
}

export const environmentVariable = (name: string): string | undefined => process.env[name] || undefined;

/** Counts this rank's share of the cores or of a container's quota, within any CPU affinity that a launcher has set. */
export function ownCores(): number {
  const share = Math.floor(Math.min(cpus().length || availableParallelism(), cpuQuota()) / getLocalWorldSize());
  return Math.max(1, Math.min(availableParallelism(), share, MAX_DEFAULT_THREADS));
}

/** This rank's share of the memory of the machine, or of its container, in bytes. */
export const ownMemory = (): number =>
  Math.min(totalmem(), process.constrainedMemory() || Infinity) / getLocalWorldSize();
