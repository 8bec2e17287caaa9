import * as tf from '@tensorflow/tfjs';
import { isStockCode, recurrentStates } from '@x/tfjs-patches/internal';
import { Guard, type Fields } from '../compile/skipping/guard.ts';
import { isFunctionModel, type Weights } from './model.ts';
import { layersOf, namedVariables } from './named-variables.ts';

type Constraint = { apply(weight: tf.Tensor): tf.Tensor };
type Weight = { val: tf.Variable; constraint?: Constraint | null };

/** A model's variables, regularizers and constraints. Finding them takes a walk over all layers, so they are cached. */
export class ModelParts {
  readonly variables: ReadonlyMap<string, tf.Variable>;
  /** Each of these functions computes the penalties of some of the model's regularizers. */
  readonly penalties: (() => tf.Scalar | tf.Scalar[])[];
  readonly constrained: { variable: tf.Variable; constraint: Constraint }[];
  readonly #layers: tf.layers.Layer[];
  readonly #guard: Guard;
  readonly #members: Set<tf.Variable>;

  constructor(weights: Weights) {
    this.variables = namedVariables(weights);
    this.#members = new Set(this.variables.values());
    const layers = (this.#layers = layersOf(weights));
    this.penalties = layers.flatMap((layer): ModelParts['penalties'] =>
      hasOwnPenalties(layer) ? [() => layer.calculateLosses()] : layer.losses,
    );
    this.constrained = [...new Set(layers.flatMap((layer) => layer.weights as unknown as Weight[]))].flatMap(
      ({ val, constraint }) => (constraint ? { variable: val, constraint } : []),
    );
    this.#guard = new Guard(weights, structureOf);
  }

  /** Whether the model still has these layers and weights. */
  get areCurrent(): boolean {
    return this.#guard.holds;
  }

  has(variable: tf.Variable): boolean {
    return this.#members.has(variable);
  }

  /** The variables that hold the states of the model's stateful recurrent layers. */
  get states(): tf.Variable[] {
    return [...new Set(this.#layers.flatMap(recurrentStates))];
  }
}

function hasOwnPenalties(layer: tf.layers.Layer): boolean {
  if (!(layer instanceof tf.LayersModel)) return layer.calculateLosses !== tf.layers.Layer.prototype.calculateLosses;
  return layer.calculateLosses !== tf.LayersModel.prototype.calculateLosses || layer.layers.some(hasOwnPenalties);
}

const isPart = (value: unknown): boolean =>
  typeof value === 'function' || (typeof value === 'object' && value !== null && !isPlainTensor(value));
const isPlainTensor = (value: object): boolean => 'shape' in value && 'rankType' in value && !('assign' in value);

/**
 * Picks the fields to guard for a model's structure: those that can hold a layer or a variable, but not numbers such as
 * counters.
 */
const structureOf: Fields = (object) => {
  if (object instanceof tf.Tensor) return undefined;
  if (object instanceof tf.LayerVariable) return () => [(object as unknown as Weight).constraint];
  if (object instanceof tf.LayersModel)
    return () => [object.layers, (object as unknown as { _losses: unknown })._losses];
  if (object instanceof tf.layers.Layer) {
    const fields = object as unknown as Record<string, unknown>;
    if (!isStockCode(object))
      return () => Object.values(fields).filter((value) => isPart(value) && value !== fields.stateSpec);
    const names = [
      '_trainableWeights',
      '_nonTrainableWeights',
      '_losses',
      'activityRegularizer',
      ...Object.keys(fields).filter((name) => [fields[name]].flat()[0] instanceof tf.layers.Layer),
    ];
    return () => names.map((name) => fields[name]);
  }
  if (isFunctionModel(object)) return () => [object.variables];
  if (Array.isArray(object))
    return typeof object[0] === 'number' || typeof object[0] === 'string' ? undefined : () => object;
  if (object instanceof Map) return () => [...object.values()].filter(isPart);
  return [Object.prototype, null].includes(Object.getPrototypeOf(object))
    ? () => Object.values(object).filter(isPart)
    : undefined;
};

const known = new WeakMap<object, ModelParts>();

/** Gives a model's current parts. The result is the same object until a layer or a variable is added or replaced. */
export function partsOf(weights: Weights): ModelParts {
  if (!known.get(weights)?.areCurrent) known.set(weights, new ModelParts(weights));
  return known.get(weights)!;
}
