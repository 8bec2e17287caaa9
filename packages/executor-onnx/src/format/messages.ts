// The messages of an ONNX file, under the format's names in camel case. A field that a file lacks is read as zero, as
// empty or, for a message, as undefined. Integers of 64 bits are numbers, so those beyond 2 ** 53 are rounded.

export const DataType = {
  ...{ float32: 1, uint8: 2, int8: 3, uint16: 4, int16: 5, int32: 6, int64: 7, string: 8, bool: 9, float16: 10 },
  ...{ float64: 11, uint32: 12, uint64: 13, complex64: 14, complex128: 15, bfloat16: 16 },
};

export const AttributeType = {
  ...{ float: 1, int: 2, string: 3, tensor: 4, graph: 5, floats: 6, ints: 7, strings: 8, tensors: 9, graphs: 10 },
  ...{ sparseTensor: 11, sparseTensors: 12, typeProto: 13, typeProtos: 14 },
};

export interface OnnxEntry {
  key?: string;
  value?: string;
}

export interface OnnxOpset {
  domain?: string;
  version?: number;
}

export interface OnnxModel {
  irVersion?: number;
  producerName?: string;
  producerVersion?: string;
  graph?: OnnxGraph;
  opsetImport?: OnnxOpset[];
  metadataProps?: OnnxEntry[];
  functions?: OnnxFunction[];
}

export interface OnnxFunction {
  name?: string;
  input?: string[];
  output?: string[];
  attribute?: string[];
  node?: OnnxNode[];
  opsetImport?: OnnxOpset[];
  domain?: string;
  attributeProto?: OnnxAttribute[];
  overload?: string;
}

export interface OnnxGraph {
  node?: OnnxNode[];
  name?: string;
  initializer?: OnnxTensor[];
  input?: OnnxValueInfo[];
  output?: OnnxValueInfo[];
  valueInfo?: OnnxValueInfo[];
  sparseInitializer?: Uint8Array[];
  metadataProps?: OnnxEntry[];
}

export interface OnnxNode {
  input?: string[];
  output?: string[];
  name?: string;
  opType?: string;
  attribute?: OnnxAttribute[];
  domain?: string;
  overload?: string;
  metadataProps?: OnnxEntry[];
}

export interface OnnxAttribute {
  name?: string;
  f?: number;
  i?: number;
  s?: string;
  t?: OnnxTensor;
  g?: OnnxGraph;
  floats?: number[];
  ints?: number[];
  strings?: string[];
  type?: number;
  refAttrName?: string;
}

export interface OnnxTensor {
  dims?: number[];
  dataType?: number;
  /** Runs of little-endian floats. */
  floatData?: Uint8Array[];
  int32Data?: number[];
  int64Data?: number[];
  name?: string;
  /** When read, a view of the file's bytes, at any alignment. */
  rawData?: Uint8Array;
  doubleData?: number[];
  uint64Data?: number[];
  /** `location`, `offset` and `length`, if `dataLocation` is 1. */
  externalData?: OnnxEntry[];
  dataLocation?: number;
}

export interface OnnxValueInfo {
  name?: string;
  metadataProps?: OnnxEntry[];
  /** Sequences, maps and optional values have no `tensorType`. An axis of any size is read with a `dimValue` of -1. */
  type?: { tensorType?: { elemType?: number; shape?: { dim?: { dimValue?: number; dimParam?: string }[] } } };
}
