import { needsNode } from '@x/platform';

/** The default is low, because a browser cannot tell fast cores from slow ones, and a step waits for all threads. */
const MAX_DEFAULT_THREADS = 4;

export const startTensorFlow = needsNode('Native TensorFlow', 'Choose another executor.');

export const hasXla = async (): Promise<boolean> => false;

export const openXla = needsNode('XLA', 'Choose another executor.');

export const onnxFolders = async (): Promise<string[]> => [];

export const environmentVariable = (): undefined => undefined;

export const ownCores = (): number => Math.min(globalThis.navigator?.hardwareConcurrency ?? 1, MAX_DEFAULT_THREADS);

export const ownMemory = (): undefined => undefined;
