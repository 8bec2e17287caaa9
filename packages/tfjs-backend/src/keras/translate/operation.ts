import * as tf from '@tensorflow/tfjs';
import { entryOf, isObject, show, type Json } from '../json.ts';
import { OPERAND_NAMES, operationNamed, OPTION_NAMES } from '../operations/names.ts';
import { KerasOperation, spelled, type Constant } from '../operations/operation-layer.ts';
import { operations } from '../operations/table.ts';
import { camelCase, leaves, type Call, type Entry, type Wire } from './entry.ts';
import { dtypeName, refusal } from './options.ts';

export const isWire = (value: unknown): value is Wire => value instanceof tf.SymbolicTensor;

function constantOf(value: unknown): Constant {
  const shape = [];
  for (let level = value; Array.isArray(level); level = level[0]) shape.push(level.length);
  const values = leaves(value).map((item) => (item === 'NaN' || typeof item === 'boolean' ? Number(item) : item));
  if (values.length === tf.util.sizeFromShape(shape) && values.every((item) => typeof item === 'number'))
    return { shape, values: values.map(spelled) };
  throw new Error('An operand is neither a tensor nor an array of numbers.');
}

/** Makes a layer that applies an operation. Operands that are not symbolic tensors become the layer's constants. */
export function operationLayer(name: string, op: string, operands: unknown[], settings: Json = {}): KerasOperation {
  return new KerasOperation({
    name,
    op,
    settings,
    operands: operands.map((operand) => (isWire(operand) ? null : constantOf(operand))),
  });
}

export const applyOperation = (name: string, op: string, operands: unknown[], settings?: Json): Wire =>
  operationLayer(name, op, operands, settings).apply(operands.filter(isWire)) as Wire;

/** Returns the operation's name in the Keras file, or undefined if the entry is an ordinary layer. */
export function nameOfOperation({ className, config, source }: Entry): string | undefined {
  if (className === 'TFOpLambda' || className === 'SlicingOpLambda') return String(config.function);
  if (className === 'TensorFlowOpLayer') return String(isObject(config.node_def) && config.node_def.op);
  if (typeof source.module === 'string') return /^keras.*\.ops\b/.test(source.module) ? className : undefined;
  // An .h5 file from Keras 3 names no modules, and has both a layer and an operation called Add.
  const isLayer = 'trainable' in config || ('dtype' in config && !operationNamed(className));
  return !isLayer && isObject([source.inbound_nodes].flat()[0]) ? className : undefined;
}

/** Tells whether an option can be ignored, because it does not change what the operation computes. */
const isRedundant = (option: string, value: unknown, op: string): boolean =>
  value == null ||
  ['name', 'trainable', 'function'].includes(option) ||
  (option === 'dtype' && op !== 'cast') ||
  (option === 'mode' && /^constant$/i.test(String(value)));

/** Applies an operation's entry. Its options may be in the entry's config or in the call's keyword arguments. */
export function callOperation(entry: Entry, name: string, { args, kwargs }: Call): Wire {
  const op = operationNamed(nameOfOperation(entry))!;
  const { options = [], operands: count } = operations[op]!;
  const given = [...args, ...OPERAND_NAMES.filter((key) => key in kwargs).map((key) => kwargs[key])];
  const operands = given.flatMap((operand) => (Array.isArray(operand) && operand.some(isWire) ? operand : [operand]));
  const { node_def: definition, constants, ...config } = entry.config;
  // A TensorFlowOpLayer has a `node_def`, and lists its constants by operand position. Its options come as constants
  // too, and are not decoded, so an operation that takes options is refused.
  if (definition && options.length > 0)
    throw new Error('A TensorFlowOpLayer is read only for arithmetic on each element.');
  for (const [place, value] of Object.entries(constants ?? {})) operands.splice(Number(place), 0, value);

  const settings: Json = Object.fromEntries(
    operands.splice(count ?? Infinity).map((value, place) => [options[place] ?? 'argument', value]),
  );
  for (const [key, value] of Object.entries({ ...config, ...kwargs })) {
    if (OPERAND_NAMES.includes(key) || isRedundant(key, value, op)) continue;
    const option = entryOf(OPTION_NAMES, camelCase(key)) ?? camelCase(key);
    if (value !== false || options.includes(option)) settings[option] = option === 'dtype' ? dtypeName(value) : value;
  }
  // An axis of null means all axes in Keras's softmax, but the last axis in TensorFlow's.
  if (/softmax/i.test(op) && config.axis === null && !('function' in config))
    settings.axis = [...(operands[0] as Wire).shape.keys()];
  for (const [option, value] of Object.entries(settings)) {
    if (leaves(value).some(isWire))
      throw new Error(`Its ${show(option)} is computed by the model, and must be a constant.`);
    if (!options.includes(option)) throw refusal(option, value);
    if (value == null || (op === 'clip' && Math.abs(value as number) === Infinity)) delete settings[option];
    else if (leaves(value).some((item) => typeof item === 'number' && !Number.isFinite(item)))
      throw refusal(option, String(value));
  }
  return applyOperation(name, op, operands, settings);
}
