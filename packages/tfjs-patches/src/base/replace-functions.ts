import * as tf from '@tensorflow/tfjs';
import { reachLayers } from '#platform/base/reach-layers';

/** The functions that take the place of tfjs's own in the namespace that `installPatches` gives. */
export const replaced: Record<string, unknown> = {};

export function replaceFunctions(functions: object): void {
  reachLayers(Object.assign(replaced, functions));
}

type Namespace = 'constraints' | 'fused' | 'initializers' | 'layers' | 'regularizers';

/** The same for the functions of a namespace, such as `tf.fused`. A bundler makes those read-only. */
export function replaceMembers(namespace: Namespace, members: object): void {
  const isWritable = Object.entries(members).every(([name, member]) => Reflect.set(tf[namespace], name, member));
  if (!isWritable)
    replaceFunctions({ [namespace]: { ...tf[namespace], ...(replaced[namespace] as object), ...members } });
}

type Factory<Made> = (options: Record<string, unknown>) => Made;

/** Steps in where a function of a namespace makes something. `around` gets a copy of the options. */
export function wrapFactory<Made>(
  namespace: Namespace,
  name: string,
  around: (options: Record<string, unknown>, make: Factory<Made>) => Made,
): void {
  const make = Reflect.get(replaced[namespace] ?? tf[namespace], name) as Factory<Made>;
  replaceMembers(namespace, { [name]: (options?: object) => around({ ...options }, make) });
}
