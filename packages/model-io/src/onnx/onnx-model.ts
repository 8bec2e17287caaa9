import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { isTraining } from '@x/tfjs-backend';
import { skippable } from '@x/tfjs-backend/internal';
import { engine } from '@x/tfjs-patches/internal';
import { Body, prune, readsOf, type Literal, type OnnxPort } from './core/network.ts';
import { dtypeOf, typeNumber } from './core/types.ts';
import { Value } from './core/value.ts';
import { Interpreter, type Sources } from './interpreter.ts';
import type { Weight } from './prepare/weights.ts';

/** A value inside an imported model, at which it can be cut. */
export interface OnnxValue {
  name: string;
  /** The operator that gives it. */
  operator: string;
  /** The module that it came from, if the exporter says. */
  module: string;
}

/** Picks weights by their names: with a regular expression, a part of the name, or a function. */
export type WeightPattern = RegExp | string | ((name: string) => boolean);

/** One tensor, or several by name. */
export type OnnxTensors = tf.Tensor | Readonly<Record<string, tf.Tensor>>;

/** A model from an ONNX file. `Y` is what it gives: a tensor, or a record if it has several outputs. */
export interface OnnxModel<Y extends OnnxTensors = tf.Tensor> {
  /** The weights by name, in the file's layout. */
  readonly variables: Readonly<Record<string, tf.Variable>>;
  readonly inputs: readonly OnnxPort[];
  readonly outputs: readonly OnnxPort[];
  /** All values between the inputs and the outputs, in the order in which they are computed. */
  readonly values: readonly OnnxValue[];
  /** It takes a tensor, or a record if it has several inputs. */
  forward(x: OnnxTensors, options?: { training?: boolean }): Y;
  /** The model up to a value, or up to the last value of a module. It shares the weights that it needs. */
  cut(at: string): OnnxModel;
  /** The model up to several values, which it gives by name. */
  cut(at: readonly string[]): OnnxModel<Record<string, tf.Tensor>>;
  /** Stops the matching weights, or all, from learning. It gives their names, and throws if there are none. */
  freeze(pattern?: WeightPattern): string[];
  /** Lets the matching weights, or all, learn again. It gives their names, and throws if there are none. */
  unfreeze(pattern?: WeightPattern): string[];
  /** Whether any weight learns. Setting it freezes or unfreezes all, as for a layer. */
  trainable: boolean;
  /** Frees the weights of the whole file, which its cuts share. */
  dispose(): void;
}

/** What a model and its cuts share. */
export interface Loaded extends Sources {
  producer: string;
  body: Body;
  /** The body in the file's own operators. */
  unfused: Body;
  ports: ReadonlyMap<string, OnnxPort>;
  /** What the file said of each tensor that became a variable. */
  fileTypes: Map<string, Pick<Literal, 'fileType' | 'isClamped'>>;
  weights: Weight[];
  values: OnnxValue[];
}

const describeShape = (shape: readonly unknown[]): string => `[${shape.map((size) => size ?? 'any').join(', ')}]`;

function checkInput({ name, shape }: OnnxPort, tensor: unknown): asserts tensor is tf.Tensor {
  if (!(tensor instanceof tf.Tensor))
    throw new TypeError(`The input "${name}" ${tensor === undefined ? 'is missing' : 'must be a tensor'}.`);
  if (!shape) return;
  const fits = shape.every((size, axis) => typeof size !== 'number' || size === tensor.shape[axis]);
  if (fits && shape.length === tensor.rank) return;
  let advice = '';
  if (shape.length === 4 && tensor.shape[3] === shape[1]) {
    advice = ' The file has the channels first: use x.transpose([0, 3, 1, 2]).';
  } else if (typeof shape[0] === 'number' && shape[0] !== tensor.shape[0]) {
    advice = ' For other sizes of batch, export the model with a dynamic batch axis.';
  }
  throw new RangeError(
    `The input "${name}" must have the shape ${describeShape(shape)}, not ${describeShape(tensor.shape)}.${advice}`,
  );
}

/** The inputs of the file that each imported weight came from. */
export const fileInputs = new WeakMap<tf.Variable, readonly OnnxPort[]>();

export class ImportedModel implements OnnxModel<never> {
  readonly variables: Readonly<Record<string, tf.Variable>>;
  readonly inputs: readonly OnnxPort[];
  readonly outputs: readonly OnnxPort[];
  readonly values: readonly OnnxValue[];
  readonly #loaded: Loaded;
  readonly #body: Body;
  readonly #weights: Weight[];
  readonly #givesRecord: boolean;

  constructor(loaded: Loaded, outputs = loaded.body.outputs, givesRecord = outputs.length > 1) {
    const { body, ports, variables, weights, values } = loaded;
    const needed = prune(body, outputs);
    const reads = new Set([...needed.nodes.flatMap(readsOf), ...outputs]);
    const last = values.findLastIndex(({ name }) => outputs.includes(name));
    [this.#loaded, this.#body, this.#givesRecord] = [loaded, needed, givesRecord];
    this.#weights = weights.filter(({ value }) => reads.has(value));
    this.variables = Object.freeze(
      Object.fromEntries(this.#weights.map(({ name, value }) => [name, variables.get(value)!])),
    );
    this.inputs = (outputs === body.outputs ? body : needed).inputs.map((name) => ports.get(name)!);
    this.outputs = outputs.map((name) => ports.get(name) ?? { name, type: 'undefined', shape: undefined });
    const allInputs = body.inputs.map((name) => ports.get(name)!);
    for (const variable of Object.values(this.variables)) fileInputs.set(variable, allInputs);
    this.values = values.slice(0, last + 1);
    // So that `{ variables, forward }` can be taken apart.
    this.forward = this.forward.bind(this);
  }

  static loadedOf(model: ImportedModel): Loaded {
    return model.#loaded;
  }

  forward(x: OnnxTensors, options: { training?: boolean } = {}): never {
    checkOptionsObject('forward', options, ['training']);
    const { training = isTraining() } = options;
    if (engine().state.gradientDepth > 0) this.#checkRoles();
    const { inputs, outputs } = this.#body;
    // A frozen batch norm keeps its statistics, and LoRA stands in for a weight's data.
    const states = Object.values(this.variables).map(
      (variable) => Number(variable.trainable) + 2 * Number(Object.hasOwn(variable, 'dataId')),
    );
    const results = skippable([this, training, states], this.#inputsFrom(x), (tensors) =>
      tf.tidy(() => {
        const given = tensors.map((tensor, place) => {
          const fileType = typeNumber(this.#loaded.ports.get(inputs[place]!)!.type);
          return Object.assign(new Value(tf.cast(tensor, dtypeOf(fileType)!)), { fileType });
        });
        return new Interpreter(this.#loaded, training).run(this.#body, given).map((held, place) => {
          if (held instanceof Value) return tf.clone(held.tensor);
          throw new TypeError(`"${outputs[place]}" is a sequence, and a model can give only tensors.`);
        });
      }),
    );
    return (
      this.#givesRecord ? Object.fromEntries(outputs.map((name, place) => [name, results[place]])) : results[0]
    ) as never;
  }

  cut(at: string | readonly string[]): OnnxModel<never> {
    const names = [at].flat().map((wanted) => {
      const value =
        this.values.find(({ name }) => name === wanted) ??
        this.values.findLast(({ module }) => `${module}.`.startsWith(`${wanted}.`));
      if (value && wanted) return value.name;
      const last = this.values.slice(-5).map(({ name }) => name);
      throw new RangeError(
        `The model has no value or module "${wanted}". Its \`values\` list them, and end with ${last.join(', ')}.`,
      );
    });
    if (names.length === 0) throw new RangeError('cut needs the name of a value.');
    return new ImportedModel(this.#loaded, [...new Set(names)], typeof at !== 'string');
  }

  freeze(pattern?: WeightPattern): string[] {
    return this.#setTrainable(pattern, false);
  }

  unfreeze(pattern?: WeightPattern): string[] {
    return this.#setTrainable(pattern, true);
  }

  get trainable(): boolean {
    return Object.values(this.variables).some(({ trainable }) => trainable);
  }

  set trainable(trainable: boolean) {
    for (const { name, isTrained } of this.#weights) this.variables[name]!.trainable = trainable && isTrained;
  }

  dispose(): void {
    for (const variable of this.#loaded.variables.values()) if (!variable.isDisposed) variable.dispose();
  }

  #checkRoles(): void {
    const open = this.#weights.filter(({ name, isOpen }) => isOpen && this.variables[name]!.trainable);
    if (open.length === 0) return;
    const names = JSON.stringify(open.map(({ name }) => name));
    throw new Error(
      `The file does not say whether these tensors are weights to train or fixed values: ${names}. ` +
        `Open it with this option, and take the fixed ones out of the list:\n  { isWeight: (name, guess) => guess ?? ${names}.includes(name) }`,
    );
  }

  #setTrainable(pattern: WeightPattern = '', trainable: boolean): string[] {
    const all = this.#weights.filter(({ isTrained }) => isTrained).map(({ name }) => name);
    const names = all.filter((name) =>
      pattern instanceof RegExp
        ? name.search(pattern) >= 0
        : typeof pattern === 'string'
          ? name.includes(pattern)
          : pattern(name),
    );
    if (names.length === 0)
      throw new RangeError(
        `${pattern} fits none of the model's ${all.length} weights. The first are ${all.slice(0, 5).join(', ')}.`,
      );
    for (const name of names) this.variables[name]!.trainable = trainable;
    return names;
  }

  /** A cut also takes the file's inputs that it has no use for. */
  #inputsFrom(x: OnnxTensors): tf.Tensor[] {
    const names = this.inputs.map(({ name }) => name);
    const listed: readonly unknown[] | undefined = x instanceof tf.Tensor ? [x] : Array.isArray(x) ? x : undefined;
    if (listed ? listed.length !== names.length : typeof x !== 'object' || x === null) {
      throw new TypeError(`The model takes ${names.length === 1 ? 'a tensor' : `{ ${names.join(', ')} }`}.`);
    }
    const given = new Map<string, unknown>(
      listed?.map((tensor, place) => [names[place]!, tensor]) ?? Object.entries(x),
    );
    const unknown = [...given.keys()].find((name) => !this.#loaded.body.inputs.includes(name));
    if (unknown) throw new TypeError(`The model has no input "${unknown}". It takes ${names.join(', ')}.`);
    return this.#body.inputs.map((name) => {
      const tensor = given.get(name);
      checkInput(this.#loaded.ports.get(name)!, tensor);
      return tensor;
    });
  }
}
