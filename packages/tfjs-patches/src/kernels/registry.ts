import * as tf from '@tensorflow/tfjs';
import type { Family, KernelRepair } from './family.ts';
import { installKernels } from './install-kernels.ts';

const repairs: KernelRepair[] = [];
let knownGradients = new Set<unknown>();

/** Puts a family's gradients in tfjs's registry, and its kernels in front of the JavaScript backend's. */
export function installFamily({ gradients, kernels = [] }: Family): void {
  for (const config of gradients) tf.registerGradient(config);
  repairs.push(...kernels);
  installKernels(kernels, 'cpu');
}

/** Puts the repaired kernels in front of those of a backend that has the kernel `GraphOp`. Call it once for each. */
export function repairKernelsOf(backendName: string): void {
  installKernels(repairs, backendName);
}

/** Whether a repair spells this kernel out in other ops, for a backend with an executor. */
export const isSpeltOut = (kernelName: string): boolean =>
  repairs.some(({ name, backend = 'executor' }) => name === kernelName && backend === 'executor');

/** Call it after all patches. */
export function trustGradients(): void {
  const names = Object.values(tf).filter((name) => typeof name === 'string');
  knownGradients = new Set([undefined, ...names.map((name) => tf.getGradient(name))]);
}

/** Whether the gradient of a step on the tape runs only tfjs's code and ours. */
export function hasStockGradient(kernelName: string): boolean {
  return kernelName !== 'customGrad' && knownGradients.has(tf.getGradient(kernelName));
}
