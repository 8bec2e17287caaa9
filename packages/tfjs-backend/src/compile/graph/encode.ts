import protobuf from 'protobufjs';
import { AttributeKind, DType, type OpAttribute } from '../../native/binding.ts';
import type { GraphNode } from './graph-node.ts';

/** The fields of TensorFlow's SavedModel format that we write. */
const SCHEMA = `
  syntax = "proto2";
  message Dim { optional int64 size = 1; }
  message Shape { repeated Dim dim = 2; }
  message Tensor { optional int32 dtype = 1; optional Shape shape = 2; optional bytes content = 4; repeated float fill = 5; }
  message List { repeated int64 i = 3; repeated float f = 4; repeated bool b = 5; }
  message Attribute {
    optional List list = 1; optional string s = 2; optional int64 i = 3; optional float f = 4; optional bool b = 5;
    optional int32 type = 6; optional Shape shape = 7; optional Tensor tensor = 8;
  }
  message Node { optional string name = 1; optional string op = 2; repeated string input = 3; map<string, Attribute> attr = 5; }
  message Versions { optional int32 producer = 1; }
  message Graph { repeated Node node = 1; optional Versions versions = 4; }
  message MetaInfo { repeated string tags = 4; }
  message MetaGraph { optional MetaInfo info = 1; optional Graph graph = 2; }
  message SavedModel { optional int64 version = 1; repeated MetaGraph metaGraphs = 2; }
`;
/** The graph version of TensorFlow 2.8, the oldest that we support. */
const PRODUCER = 987;
export const GRAPH_TAG = 'serve';

let savedModel: protobuf.Type | undefined;

/** The bytes of a `saved_model.pb` that holds these nodes. */
export function encode(nodes: GraphNode[]): Uint8Array {
  savedModel ??= protobuf.parse(SCHEMA).root.lookupType('SavedModel');
  const graph = { node: nodes.map(nodeMessage), versions: { producer: PRODUCER } };
  return savedModel.encode({ version: 1, metaGraphs: [{ info: { tags: [GRAPH_TAG] }, graph }] }).finish();
}

function nodeMessage({ name, op, inputs, attributes, tensor }: GraphNode): object {
  const attr = Object.fromEntries(attributes.map((attribute) => [attribute.name, attributeMessage(attribute)]));
  if (tensor) attr.value = { tensor: tensorMessage(tensor) };
  return { name, op, input: inputs, attr };
}

function attributeMessage({ type, value }: OpAttribute): object {
  if (type === AttributeKind.shape) return { shape: shapeMessage(value as number[]) };
  if (type === AttributeKind.type) return { type: value };
  if (type === AttributeKind.string) return { s: value };
  const field = type === AttributeKind.int ? 'i' : type === AttributeKind.float ? 'f' : 'b';
  return Array.isArray(value) ? { list: { [field]: value } } : { [field]: value };
}

function tensorMessage({ dtype, shape, data }: NonNullable<GraphNode['tensor']>): object {
  const header = { dtype, shape: shapeMessage(shape) };
  // TensorFlow repeats a lone value to fill the shape, which keeps large tensors of zeros or ones out of the file.
  if (dtype === DType.float32 && data.length > 1 && data.every((value) => Object.is(value, data[0]))) {
    return { ...header, fill: [data[0]] };
  }
  return { ...header, content: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) };
}

function shapeMessage(shape: number[]): object {
  return { dim: shape.map((size) => ({ size })) };
}
