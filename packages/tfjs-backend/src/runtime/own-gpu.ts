import { readdirSync } from 'node:fs';
import { getLocalRank, getLocalWorldSize } from '@x/distributed';

/** Hides from CUDA all GPUs but that of this local rank. With more ranks than GPUs, they take turns. */
export function chooseOwnGpu(): void {
  if (getLocalWorldSize() === 1) return;
  const installed = process.platform === 'linux' ? readdirSync('/dev').filter((name) => /^nvidia\d+$/.test(name)) : [];
  const gpus = process.env.CUDA_VISIBLE_DEVICES?.split(',') ?? installed.map((_, index) => String(index));
  if (gpus.length > 0) process.env.CUDA_VISIBLE_DEVICES = gpus[getLocalRank() % gpus.length];
}
