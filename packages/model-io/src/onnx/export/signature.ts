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

/** The `x` of a batch, without its values. */
interface Example {
  form: 'tensor' | 'list' | 'record';
  parts: { name: string; dtype: DType; shape: number[] }[];
}

function readExample(x: unknown): Example {
  let example!: Example;
  tf.tidy(() => {
    const tensors: unknown = toTensors(x);
    example = {
      form: tensors instanceof tf.Tensor ? 'tensor' : Array.isArray(tensors) ? 'list' : 'record',
      parts: entriesOf(tensors, 'input').map(([name, { dtype, shape }]) => ({ name, dtype: dtype as DType, shape })),
    };
  });
  return example;
}

/** The example's part for each of a model's inputs: by name if it is a record, and otherwise by place. */
function partsFor(names: readonly string[], example: Example | undefined): Example['parts'] {
  if (!example) return [];
  const { form, parts } = example;
  if (form !== 'record' && parts.length === names.length) return parts;
  return names.map((name) => {
    const part = form === 'record' && parts.find((each) => each.name === name);
    if (part) return part;
    throw new TypeError(`The example lacks the input "${name}".`);
  });
}

const typesOf = (ports: readonly OnnxPort[]): Map<string, string> =>
  new Map(ports.flatMap(({ name, type }) => (type === 'undefined' ? [] : [[name, type]])));

function ofLayersModel(model: tf.LayersModel, example: Example | undefined): Signature {
  const inputNames = namesOf(model.inputs, model.inputNames);
  const outputNames = namesOf(model.outputs, model.outputNames);
  const parts = partsFor(inputNames, example);
  const inputs = model.inputs.map(({ shape, dtype: declared }, place): Input => {
    const dtype = parts[place]?.dtype ?? (declared as DType);
    return { name: inputNames[place]!, dtype, type: TYPES[dtype], shape, example: parts[place]?.shape };
  });
  const run: Signature['run'] = (x) => {
    const outputs = [model.apply(x.length === 1 ? x[0]! : x, { training: false })].flat() as tf.Tensor[];
    return outputs.map((y, place) => [outputNames[place]!, y]);
  };
  return { inputs, run, isDeclared: true, outputTypes: new Map() };
}

function ofImportedModel(model: ImportedModel, example: Example | undefined): Signature {
  const names = model.inputs.map(({ name }) => name);
  const parts = partsFor(names, example);
  const inputs = model.inputs.map(({ name, type, shape: declared }, place): Input => {
    const shape = declared ?? parts[place]?.shape.map(() => null);
    if (shape) return { name, type, dtype: dtypeOf(typeNumber(type))!, shape, example: parts[place]?.shape };
    throw new TypeError(`The file gives no shape for "${name}", so exportOnnx needs { example }, the x of a batch.`);
  });
  const run: Signature['run'] = (x) => entriesOf(model.forward(x as never), model.outputs[0]!.name);
  return { inputs, run, isDeclared: true, outputTypes: typesOf(model.outputs) };
}

function ofFunction(model: Forwarding, { form, parts }: Example): Signature {
  // Inputs that go on to an imported model keep its types, as a tokenizer's int64.
  const known = typesOf(importedIn(model).flatMap(({ inputs }) => inputs));
  const inputs = parts.map(({ name, dtype, shape }): Input => {
    const type = dtypeOf(typeNumber(known.get(name) ?? '')) === dtype ? known.get(name)! : TYPES[dtype];
    const isOpen = (axis: number): boolean => axis === 0 || (axis === 1 && shape.length <= 3);
    return { name, dtype, type, example: shape, shape: shape.map((size, axis) => (isOpen(axis) ? null : size)) };
  });
  function likeExample(x: tf.Tensor[]): unknown {
    if (form === 'record') return Object.fromEntries(parts.map(({ name }, place) => [name, x[place]]));
    return form === 'list' ? x : x[0];
  }
  const run: Signature['run'] = (x) => entriesOf(model.forward(likeExample(x), { training: false }), 'output');
  return { inputs, run, isDeclared: false, outputTypes: new Map() };
}

export function signatureOf(model: tf.LayersModel | Forwarding, x: unknown): Signature {
  const example = x === undefined ? undefined : readExample(x);
  if (model instanceof tf.LayersModel) return ofLayersModel(model, example);
  if (model instanceof ImportedModel) return ofImportedModel(model, example);
  if (typeof model?.forward !== 'function') {
    throw new TypeError('exportOnnx takes a tf.LayersModel, an imported model, or { variables, forward }.');
  }
  if (example) return ofFunction(model, example);
  throw new TypeError('To export { variables, forward }, exportOnnx needs { example }, the x of a batch.');
}
