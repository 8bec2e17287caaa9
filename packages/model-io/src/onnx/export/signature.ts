import * as tf from '@tensorflow/tfjs';
import { toTensors } from '@x/tfjs-backend';
import type { DType, OnnxPort } from '../core/network.ts';
import { dtypeOf, typeNumber } from '../core/types.ts';
import { ImportedModel } from '../onnx-model.ts';

export interface Input {
  name: string;
  dtype: DType;
  /** ONNX's name for the type that the file takes. */
  type: string;
  /** An axis that may have any size has a name, or is null. */
  shape: (number | string | null)[];
  /** The shape of the example, if there is one. */
  example: number[] | undefined;
}

/** All kinds of model, in one form. */
export interface Signature {
  inputs: Input[];
  /** Whether the model says which axes may have any size. For a plain function, that is a guess. */
  isDeclared: boolean;
  /** The types of those outputs that an imported file had. */
  outputTypes: ReadonlyMap<string, string>;
  run(inputs: tf.Tensor[]): [name: string, tensor: tf.Tensor][];
}

type Forwarding = { variables: unknown; forward(x: unknown, options: { training: boolean }): unknown };

const TYPES = { float32: 'float', int32: 'int32', bool: 'bool' };

/** A tensor, a list or a record, as names and tensors. */
function entriesOf(value: unknown, name: string): [string, tf.Tensor][] {
  const entries =
    value instanceof tf.Tensor
      ? [[name, value]]
      : Array.isArray(value)
        ? value.map((each, place) => [`${name}_${place}`, each])
        : Object.entries(value ?? {});
  if (entries.length > 0 && entries.every(([, each]) => each instanceof tf.Tensor && each.dtype in TYPES))
    return entries as [string, tf.Tensor][];
  throw new TypeError(
    `The ${name === 'input' ? 'example' : "model's output"} must be a tensor of real numbers, or a list or a record of them.`,
  );
}

/** A `Sequential` has no list of names until it first runs, and a layer that gives its states has several outputs. */
function namesOf(ends: tf.SymbolicTensor[], listed: string[]): string[] {
  const names = ends.map(({ sourceLayer }, place) => listed[place] ?? sourceLayer.name);
  return names.map((name, place) => (names.indexOf(name) < place ? `${name}_${place}` : name));
}

function importedIn(value: unknown): ImportedModel[] {
  if (value instanceof ImportedModel) return [value];
  if (typeof value !== 'object' || value === null || value instanceof tf.Tensor || value instanceof tf.layers.Layer)
    return [];
  return 'forward' in value ? importedIn((value as Forwarding).variables) : Object.values(value).flatMap(importedIn);
}

export function signatureOf(model: tf.LayersModel | Forwarding, example: unknown): Signature {
  let given: { name: string; dtype: DType; shape: number[] }[] | undefined;
  let form: 'tensor' | 'list' | 'record' = 'record';
  if (example !== undefined) {
    tf.tidy(() => {
      const tensors: unknown = toTensors(example);
      given = entriesOf(tensors, 'input').map(([name, { dtype, shape }]) => ({ name, dtype: dtype as DType, shape }));
      form = tensors instanceof tf.Tensor ? 'tensor' : Array.isArray(tensors) ? 'list' : 'record';
    });
  }
  function exampleFor(
    name: string,
    place: number,
    { length }: readonly unknown[],
  ): NonNullable<typeof given>[number] | undefined {
    const found =
      form === 'record'
        ? given?.find((each) => each.name === name)
        : given?.length === length
          ? given[place]
          : undefined;
    if (given && !found) throw new TypeError(`The example lacks the input "${name}".`);
    return found;
  }
  const typesOf = (ports: readonly OnnxPort[]): Map<string, string> =>
    new Map(ports.flatMap(({ name, type }) => (type === 'undefined' ? [] : [[name, type]])));

  if (model instanceof tf.LayersModel) {
    const [inputNames, outputNames] = [
      namesOf(model.inputs, model.inputNames),
      namesOf(model.outputs, model.outputNames),
    ];
    const inputs = model.inputs.map(({ shape, dtype }, place, all): Input => {
      const name = inputNames[place]!;
      const sample = exampleFor(name, place, all);
      const own = sample?.dtype ?? (dtype as DType);
      return { name, dtype: own, type: TYPES[own], shape, example: sample?.shape };
    });
    const run: Signature['run'] = (x) =>
      [model.apply(x.length === 1 ? x[0]! : x, { training: false })]
        .flat()
        .map((y, place) => [outputNames[place]!, y as tf.Tensor]);
    return { inputs, run, isDeclared: true, outputTypes: new Map() };
  }
  if (typeof model?.forward !== 'function')
    throw new TypeError('exportOnnx takes a tf.LayersModel, an imported model, or { variables, forward }.');
  if (model instanceof ImportedModel) {
    const inputs = model.inputs.map(({ name, type, shape }, place, all): Input => {
      const sample = exampleFor(name, place, all);
      if (!shape && !sample)
        throw new TypeError(
          `The file gives no shape for "${name}", so exportOnnx needs { example }, the x of a batch.`,
        );
      return {
        name,
        type,
        dtype: dtypeOf(typeNumber(type))!,
        shape: shape ?? sample!.shape.map(() => null),
        example: sample?.shape,
      };
    });
    return {
      inputs,
      isDeclared: true,
      outputTypes: typesOf(model.outputs),
      run: (x) => entriesOf(model.forward(x as never), model.outputs[0]!.name),
    };
  }
  if (!given) throw new TypeError('To export { variables, forward }, exportOnnx needs { example }, the x of a batch.');

  // Inputs that go on to an imported model keep its types, as a tokenizer's int64.
  const inner = importedIn(model);
  const known = typesOf(inner.flatMap(({ inputs }) => inputs));
  const inputs = given.map(({ name, dtype, shape }): Input => {
    const type = dtypeOf(typeNumber(known.get(name) ?? '')) === dtype ? known.get(name)! : TYPES[dtype];
    return {
      name,
      dtype,
      type,
      example: shape,
      shape: shape.map((size, axis) => (axis === 0 || (axis === 1 && shape.length <= 3) ? null : size)),
    };
  });
  const shaped = (x: tf.Tensor[]): unknown =>
    form === 'tensor'
      ? x[0]
      : form === 'list'
        ? x
        : Object.fromEntries(inputs.map(({ name }, place) => [name, x[place]]));
  return {
    inputs,
    isDeclared: false,
    outputTypes: new Map(),
    run: (x) => entriesOf(model.forward(shaped(x), { training: false }), 'output'),
  };
}
