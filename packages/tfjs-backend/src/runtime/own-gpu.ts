import { readdirSync } from 'node:fs';
import { getLocalRank, getLocalWorldSize } from '@x/distributed';

/** Makes only this local rank's GPU visible to CUDA. With more ranks than GPUs, ranks share them round-robin. */
export function chooseOwnGpu(): void {
  if (getLocalWorldSize() === 1) return;
  const installed = process.platform === 'linux' ? readdirSync('/dev').filter((name) => /^nvidia\d+$/.test(name)) : [];
  const gpus = process.env.CUDA_VISIBLE_DEVICES?.split(',') ?? installed.map((_, index) => String(index));
  if (gpus.length > 0) process.env.CUDA_VISIBLE_DEVICES = gpus[getLocalRank() % gpus.length];
}
