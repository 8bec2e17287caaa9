export { addLora, type LoraModel, type LoraOptions } from './lora/add-lora.ts';
export type { LoraSettings } from './lora/adapter.ts';
export type { OnnxPort } from './onnx/core/network.ts';
export { exportOnnx, type ExportedOnnx, type ExportOnnxOptions } from './onnx/export/export-onnx.ts';
export { importOnnx, type ImportOnnxOptions } from './onnx/import-onnx.ts';
export type { OnnxModel, OnnxTensors, OnnxValue, WeightPattern } from './onnx/onnx-model.ts';
export { loadModel, type LoadModelOptions } from '@x/tfjs-backend';
