import * as tf from '@tensorflow/tfjs';
import { namedVariables, toTensors, type Weights } from '@x/tfjs-backend';
import type { DType } from '../core/network.ts';
import { dtypeOf, typeNumber } from '../core/types.ts';
import { fileInputs, ImportedModel } from '../onnx-model.ts';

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
  run(inputs: tf.Tensor[]): [name: string, tensor: tf.Tensor][];
}

type Forwarding = { variables: unknown; forward(x: unknown, options: { training: boolean }): unknown };

export const TYPES = { float32: 'float', int32: 'int32', bool: 'bool' };

/** Rebuilds nested lists and records, with each leaf replaced. A leaf's name is its path, such as `query.input_ids`. */
function mapLeaves(value: unknown, root: string, change: (leaf: unknown, name: string) => unknown, path = ''): unknown {
  if (Array.isArray(value) && typeof value[0] === 'object' && !Array.isArray(value[0]))
    return value.map((each, place) => mapLeaves(each, root, change, path ? `${path}.${place}` : `${root}_${place}`));
  const isRecord = value?.constructor === Object && !ArrayBuffer.isView((value as { data?: unknown }).data);
  if (!isRecord) return change(value, path || root);
  return Object.fromEntries(
    Object.entries(value!).map(([key, each]) => [key, mapLeaves(each, root, change, path ? `${path}.${key}` : key)]),
  );
}

/** A tensor, or lists and records of them, as names and tensors. */
function entriesOf(value: unknown, name: string): [string, tf.Tensor][] {
  const entries: [string, unknown][] = [];
  mapLeaves(value, name, (leaf, path) => entries.push([path, leaf]));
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

/** The `x` of a batch, without its values. */
interface Example {
  isRecord: boolean;
  parts: { name: string; dtype: DType; shape: number[]; isInt64: boolean }[];
  /** Arranges a tensor for each part as the example is. */
  arrange(tensors: tf.Tensor[]): unknown;
}

function readExample(x: unknown): Example {
  const wide = new Set<string>();
  mapLeaves(
    x,
    'input',
    (leaf, name) => ((leaf as { data?: unknown })?.data ?? leaf) instanceof BigInt64Array && wide.add(name),
  );
  let example!: Example;
  tf.tidy(() => {
    const tensors: unknown = toTensors(x);
    example = {
      isRecord: tensors?.constructor === Object,
      parts: entriesOf(tensors, 'input').map(([name, { dtype, shape }]) => ({
        name,
        dtype: dtype as DType,
        shape,
        isInt64: wide.has(name),
      })),
      arrange(given) {
        let next = 0;
        return mapLeaves(tensors, 'input', () => given[next++]);
      },
    };
  });
  return example;
}

/** The example's part for each of a model's inputs: by name if it is a record, and otherwise by place. */
function partsFor(names: readonly string[], example: Example | undefined): Example['parts'] {
  if (!example) return [];
  const { isRecord, parts } = example;
  if (!isRecord && parts.length === names.length) return parts;
  return names.map((name) => {
    const part = isRecord && parts.find((each) => each.name === name);
    if (part) return part;
    throw new TypeError(`The example lacks the input "${name}".`);
  });
}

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
  return { inputs, run, isDeclared: true };
}

function ofImportedModel(model: ImportedModel, example: Example | undefined): Signature {
  const names = model.inputs.map(({ name }) => name);
  const parts = partsFor(names, example);
  const inputs = model.inputs.map(({ name, type, shape: declared }, place): Input => {
    const shape = declared ?? parts[place]?.shape.map(() => null);
    if (shape) return { name, type, dtype: dtypeOf(typeNumber(type))!, shape, example: parts[place]?.shape };
    throw new TypeError(`The file gives no shape for "${name}", so exportOnnx needs { example }, the x of a batch.`);
  });
  const run: Signature['run'] = (x) =>
    entriesOf(model.forward(x as never, { training: false }), model.outputs[0]!.name);
  return { inputs, run, isDeclared: true };
}

function ofFunction(model: Forwarding, { parts, arrange }: Example): Signature {
  // An input that goes on to an imported model keeps its type, as a tokenizer's int64, and its open axes.
  const ports = new Set(
    [...namedVariables(model as Weights).values()].flatMap((variable) => fileInputs.get(variable) ?? []),
  );
  const inputs = parts.map(({ name, dtype, shape, isInt64 }): Input => {
    const port = [...ports].find((each) => each.name === name.split('.').at(-1) || each.name === name);
    const type = port && dtypeOf(typeNumber(port.type)) === dtype ? port.type : isInt64 ? 'int64' : TYPES[dtype];
    const declared = port?.name === name && port.shape?.length === shape.length ? port.shape : [];
    const isOpen = (axis: number): boolean => axis === 0 || (axis === 1 && shape.length <= 3);
    const axes = shape.map((size, axis) =>
      typeof declared[axis] === 'string' ? declared[axis] : isOpen(axis) ? null : size,
    );
    return { name, dtype, type, example: shape, shape: axes };
  });
  const run: Signature['run'] = (x) => entriesOf(model.forward(arrange(x), { training: false }), 'output');
  return { inputs, run, isDeclared: false };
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
