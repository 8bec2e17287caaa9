export { decodeModel, decodeTensor, encodeModel } from './codec.ts';
export { AttributeType, DataType } from './messages.ts';
export type {
  OnnxAttribute,
  OnnxFunction,
  OnnxGraph,
  OnnxModel,
  OnnxNode,
  OnnxTensor,
  OnnxValueInfo,
} from './messages.ts';
