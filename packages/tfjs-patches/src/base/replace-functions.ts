import * as tf from '@tensorflow/tfjs';
import { reachLayers } from '#platform/base/reach-layers';

/** The functions that take the place of tfjs's own in the namespace that `installPatches` gives. */
export const replaced: Record<string, unknown> = {};

export function replaceFunctions(functions: object): void {
  reachLayers(Object.assign(replaced, functions));
}

/** The same for the functions of a namespace, such as `tf.fused`. A bundler makes those read-only. */
export function replaceMembers(namespace: 'fused' | 'layers', members: object): void {
  const isWritable = Object.entries(members).every(([name, member]) => Reflect.set(tf[namespace], name, member));
  if (!isWritable)
    replaceFunctions({ [namespace]: { ...tf[namespace], ...(replaced[namespace] as object), ...members } });
}
