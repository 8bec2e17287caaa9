import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { getLocalWorldSize } from '@x/distributed';
import { ONNX_VERSION } from '@x/executor-onnx';
import { setupHome } from '@x/executor-tensorflow/internal';

/** The folder of the set-up home that holds onnxruntime-node. */
export const FETCHED_ONNX = `onnxruntime-${ONNX_VERSION}`;

export const onnxFolders = (): string[] => [join(setupHome(), FETCHED_ONNX)];

export const environmentVariable = (name: string): string | undefined => process.env[name] || undefined;

/** This rank's share of the cores. A launcher may have bound it to that already. */
export function ownCores(): number {
  const share = Math.floor((cpus().length || availableParallelism()) / getLocalWorldSize());
  return Math.max(1, Math.min(availableParallelism(), share));
}
