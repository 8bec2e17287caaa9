import * as tf from '@tensorflow/tfjs';
import { inTrainingMode, isTraining } from '@x/tfjs-patches/internal';
import { Guard } from '../compile/skipping/guard.ts';
import { isFunctionModel, isLayer, type Weights } from '../models/model.ts';
import { layersOf, namedVariables } from '../models/named-variables.ts';
import { isBuffer } from './weights.ts';

/** An optional last argument of any module's `forward`. It sets the mode of that module and of all that it calls. */
export interface Mode {
  training?: boolean;
}

const MAX_DEPTH = 64;

/** The current depth of the recursive search for weights, which is limited so that a cycle throws a clear error. */
let depth = 0;
/** Whether some module's `forward` is running. */
let isInside = false;

/**
 * The base class of models that are written as in PyTorch. It finds variables, modules and layers in its fields, also
 * inside arrays, records and Maps, and names each by its path: `blocks.0.attention.weight`. The key `''` adds nothing
 * to the path.
 */
export abstract class Module {
  #found: { variables: Record<string, Weights>; guard: Guard } | undefined;

  constructor() {
    const forward = (...inputs: unknown[]): unknown =>
      run(this, () => Object.getPrototypeOf(this).forward.apply(this, inputs), inputs.slice(1).at(-1));
    Object.defineProperty(this, 'forward', { value: forward, writable: true, configurable: true });
  }

  /** Computes the module's output. The outermost call frees all other tensors that were made on the way. */
  abstract forward(...inputs: never[]): unknown;

  /** Inside `forward`, whether this is a training step. */
  get training(): boolean {
    return isTraining();
  }

  /** The weights and buffers by their paths. A tied weight, which several fields hold, has its first path. */
  get variables(): Readonly<Record<string, Weights>> {
    return nested(() => {
      if (this.#found?.guard.holds) return this.#found.variables;
      const paths = new Map<Weights, string>();
      for (const [path, part] of partsOf(this)) {
        const inner = part instanceof Module ? Object.entries(part.variables) : [['', part] as const];
        for (const [name, weights] of inner) if (!paths.has(weights)) paths.set(weights, join(path, name));
      }
      // The old object is reused if its entries are unchanged, because a new object invalidates the steps' caches.
      const known = this.#found?.variables;
      const isKnown =
        known &&
        Object.keys(known).length === paths.size &&
        [...paths].every(([weights, path]) => known[path] === weights);
      const variables = isKnown ? known : Object.fromEntries([...paths].map(([weights, path]) => [path, weights]));
      this.#found = { variables, guard: watchParts(this) };
      return variables;
    });
  }

  /** This module, under `''`, and all modules inside it, by their paths. */
  get modules(): ReadonlyMap<string, Module> {
    const inner = partsOf(this).flatMap(([path, part]) =>
      part instanceof Module ? [...part.modules].map(([name, module]) => [join(path, name), module] as const) : [],
    );
    return new Map([...inner, ['', this]]);
  }

  /** Whether any weight learns. Setting it freezes or unfreezes them all, but never a buffer. */
  get trainable(): boolean {
    return [...namedVariables(this).values()].some(({ trainable }) => trainable);
  }

  set trainable(trainable: boolean) {
    for (const layer of layersOf(this)) layer.trainable = trainable;
    for (const part of Object.values(this.variables)) {
      if (part instanceof tf.Variable) part.trainable = trainable && !isBuffer(part);
      else if (!isLayer(part) && !trainable) namedVariables(part).forEach((variable) => (variable.trainable = false));
    }
  }

  /** Frees the weights and buffers. */
  dispose(): void {
    tf.dispose([...namedVariables(this).values()]);
  }
}

function run(module: Module, forward: () => unknown, last: unknown): unknown {
  const training = isRecord(last) ? last.training : undefined;
  const inMode = (): unknown => inTrainingMode(module, typeof training === 'boolean' ? training : undefined, forward);
  if (isInside) return inMode();
  isInside = true;
  try {
    return tf.tidy(inMode as () => tf.TensorContainer);
  } finally {
    isInside = false;
  }
}

function nested<Result>(walk: () => Result): Result {
  try {
    if (++depth <= MAX_DEPTH) return walk();
    throw new RangeError(
      `A module's fields are nested more than ${MAX_DEPTH} deep, or lead back to it. Keep such a reference in a #private field.`,
    );
  } finally {
    depth--;
  }
}

const join = (path: string, name: string): string => (path && name ? `${path}.${name}` : path || name);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));

const isWeights = (value: unknown): value is Weights =>
  value instanceof tf.Variable || isLayer(value) || (isFunctionModel(value) && 'variables' in value);

/** Lists the entries of a Map, array or record. Arrays of numbers or strings hold no weights, and are skipped. */
function fieldsOf(value: unknown): [string, unknown][] {
  if (value instanceof Map) return [...value].map(([key, part]) => [String(key), part]);
  const isList = Array.isArray(value) && !['number', 'string'].includes(typeof value[0]);
  return isList || isRecord(value) ? Object.entries(value) : [];
}

/** Lists the variables, layers and modules in a module's fields, without descending into those modules. */
function partsOf(module: Module): [path: string, part: Weights][] {
  const within = (path: string, fields: [string, unknown][]): [string, Weights][] =>
    fields.flatMap(([name, value]) =>
      isWeights(value) ? [[join(path, name), value]] : nested(() => within(join(path, name), fieldsOf(value))),
    );
  return within('', Object.entries(module));
}

function watchParts(module: Module): Guard {
  const mayHoldWeights = (value: unknown): boolean => isWeights(value) || fieldsOf(value).length > 0;
  // An inner module has its own guard, and its `variables` becomes a new object on a change, so that is all to compare.
  const watchedByOthers = new Set<object>();
  return new Guard(module, (object) => {
    if (object instanceof Module && object !== module) {
      watchedByOthers.add(object.variables);
      return () => [object.variables];
    }
    if (object === module) return () => Object.values(object).filter(mayHoldWeights);
    if (isWeights(object) || watchedByOthers.has(object)) return undefined;
    return () => fieldsOf(object).flatMap(([, value]) => (mayHoldWeights(value) ? [value] : []));
  });
}
