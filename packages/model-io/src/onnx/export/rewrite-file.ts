// An imported model is exported as its file's own nodes with today's weights, so it takes every size that the file took.
import { AttributeType, DataType } from '@x/executor-onnx/internal';
import type {
  OnnxAttribute,
  OnnxGraph,
  OnnxModel,
  OnnxNode,
  OnnxTensor,
  OnnxValueInfo,
} from '@x/executor-onnx/internal';
import { allNodes, Body, prune, readsOf, type Literal, type Node, type OnnxPort } from '../core/network.ts';
import { dtypeOf, typeName, typeNumber } from '../core/types.ts';
import type { Loaded } from '../onnx-model.ts';
import { integerAttribute } from './size-nodes.ts';

/** Inside the new file all floats have 32 bits, as in training. */
const widened = (type: number): number => (dtypeOf(type) === 'float32' ? DataType.float32 : type);

const ARRAYS = {
  ...{ float: Float32Array, bool: Uint8Array, int8: Int8Array, uint8: Uint8Array },
  ...{ int16: Int16Array, uint16: Uint16Array, int32: Int32Array, uint32: Uint32Array },
};

function tensorOf({ elements, shape, fileType, isClamped }: Omit<Literal, 'dtype'>, name?: string): OnnxTensor {
  const dataType = widened(fileType);
  const Elements = ARRAYS[typeName(dataType) as 'float'];
  const whole = (element: number): bigint =>
    isClamped && Math.abs(element) >= 2 ** 31 - 1 ? BigInt(Math.sign(element)) * (2n ** 63n - 1n) : BigInt(element);
  const { buffer, byteOffset, byteLength } = !Elements
    ? BigInt64Array.from(elements, whole)
    : elements instanceof Elements
      ? elements
      : Elements.from(elements);
  return { name, dims: shape, dataType, rawData: new Uint8Array(buffer, byteOffset, byteLength) };
}

const infoOf = ({ name, type, shape }: OnnxPort): OnnxValueInfo => ({
  name,
  type: {
    tensorType: {
      elemType: typeNumber(type),
      shape: shape && {
        dim: shape.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size ?? undefined })),
      },
    },
  },
});

const cast = (from: string, to: string, type: number): OnnxNode => ({
  opType: 'Cast',
  input: [from],
  output: [to],
  attribute: [integerAttribute('to', type)],
});

/** A file that was exported for training drops values and follows each batch's statistics. The new one predicts. */
function forPrediction(node: Node): Node {
  if (node.op === 'Dropout') return { ...node, inputs: node.inputs.slice(0, 1) };
  if (node.op !== 'BatchNormalization') return node;
  return {
    ...node,
    outputs: node.outputs.slice(0, 1),
    written: node.written?.filter(({ name }) => name !== 'training_mode'),
  };
}

class Rewriter {
  readonly #names: ReadonlyMap<string, string>;

  /** `names` has the values that the new file calls otherwise. */
  constructor(names: ReadonlyMap<string, string>) {
    this.#names = names;
  }

  nameOf = (value: string): string => this.#names.get(value) ?? value;

  node(given: Node): OnnxNode {
    const { op, name, inputs, outputs, attrs, written = [] } = forPrediction(given);
    const attribute = written.map((each): OnnxAttribute => {
      const value = attrs[each.name!];
      if (value instanceof Body) return { ...each, g: this.#body(value, each.g!) };
      if (each.type === AttributeType.tensor) return { ...each, t: tensorOf(value as Literal) };
      return /^(to|dtype)$/.test(each.name!) ? { ...each, i: widened(each.i!) } : each;
    });
    // Nodes of a function share their caller's name, and ONNX Runtime wants each name once.
    const isNamed = name && !this.#taken.has(name) && this.#taken.add(name);
    return {
      opType: op,
      name: isNamed ? name : undefined,
      input: inputs.map(this.nameOf),
      output: outputs.map(this.nameOf),
      attribute,
    };
  }

  readonly #taken = new Set<string>();
  #bodies = 0;

  #body({ inputs, nodes, outputs }: Body, ports: OnnxGraph): OnnxGraph {
    const name = `%body${this.#bodies++}`;
    const retyped = ({ type }: OnnxValueInfo = {}): OnnxValueInfo['type'] =>
      type?.tensorType && { tensorType: { ...type.tensorType, elemType: widened(type.tensorType.elemType ?? 0) } };
    // A body's output needs a node inside it.
    const links = outputs.map((value, place) => ({
      opType: 'Identity',
      input: [this.nameOf(value)],
      output: [`${name}_${place}`],
    }));
    return {
      name,
      input: inputs.map((value, place) => ({ name: value, type: retyped(ports.input?.[place]) })),
      node: [...nodes.map((node) => this.node(node)), ...links],
      output: links.map(({ output }, place) => ({ name: output[0], type: retyped(ports.output?.[place]) })),
    };
  }
}

/** The part of an imported file that gives these outputs, which have their types. */
export function rewriteFile(loaded: Loaded, inputs: readonly OnnxPort[], outputs: readonly OnnxPort[]): OnnxModel {
  const { opset, unfused, weights, variables, literals, fileTypes } = loaded;
  const body = prune(
    unfused,
    outputs.map(({ name }) => name),
  );
  const reads = new Set([...body.nodes.flatMap(readsOf), ...body.outputs]);
  const values = new Set([
    ...reads,
    ...inputs.map(({ name }) => name),
    ...allNodes(body).flatMap((node) => node.outputs),
  ]);

  const isNarrow = ({ type }: OnnxPort): boolean => widened(typeNumber(type)) !== typeNumber(type);
  const needsCast = (port: OnnxPort): boolean => isNarrow(port) || loaded.ports.get(port.name)?.type !== port.type;
  const [castIn, castOut] = [
    inputs.filter(isNarrow),
    outputs.filter((port) => needsCast(port) && !body.inputs.includes(port.name)),
  ];
  const rewriter = new Rewriter(
    new Map([
      ...weights.flatMap(({ value, name }) => (values.has(name) ? [] : [[value, name] as const])),
      ...[...castIn, ...castOut].map(({ name }) => [name, `%${name}`] as const),
    ]),
  );

  const isWeight = new Set(weights.map(({ value }) => value));
  const tensors = [...reads].flatMap((value) => {
    const variable = variables.get(value);
    const literal = variable
      ? { ...fileTypes.get(value)!, shape: variable.shape, elements: variable.dataSync() }
      : literals.get(value);
    return literal ? { isWeight: isWeight.has(value), tensor: tensorOf(literal, rewriter.nameOf(value)) } : [];
  });
  // Fixed tensors become nodes, so that a later import takes none of them for a weight.
  const constants = tensors.flatMap(({ isWeight, tensor: t }) =>
    isWeight
      ? []
      : { opType: 'Constant', output: [t.name!], attribute: [{ name: 'value', type: AttributeType.tensor, t }] },
  );
  return {
    irVersion: opset > 20 ? 10 : 8,
    producerName: weights.some(({ isOpen }) => isOpen) ? loaded.producer : '@x/train',
    opsetImport: [{ domain: '', version: opset }],
    graph: {
      name: 'model',
      input: inputs.map(infoOf),
      output: outputs.map(infoOf),
      initializer: tensors.flatMap(({ isWeight, tensor }) => (isWeight ? tensor : [])),
      node: [
        ...constants,
        ...castIn.map(({ name }) => cast(name, rewriter.nameOf(name), DataType.float32)),
        ...body.nodes.map((node) => rewriter.node(node)),
        ...castOut.map(({ name, type }) => cast(rewriter.nameOf(name), name, typeNumber(type))),
      ],
    },
  };
}
