// For the other packages of @x/train. Nothing here is kept from one release to the next.
export { exportFile, setExporter, type Exporter } from './onnx/export/export-onnx.ts';
