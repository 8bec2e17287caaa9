import type { OnnxModel, OnnxTensor } from '@x/executor-onnx/internal';

/** ONNX Runtime must see small tensors, such as shapes, while it plans. */
const MIN_BYTES = 1024;
/** Each tensor starts at a multiple of this, so that the file can be mapped into memory. */
const ALIGNMENT = 64;

/** Takes the weights out of a model. They are to be written, chunk after chunk, into the file `location` beside it. */
export function withExternalData(model: OnnxModel, location: string): { model: OnnxModel; chunks: Uint8Array[] } {
  const chunks: Uint8Array[] = [];
  let end = 0;
  const initializer = model.graph!.initializer!.map((tensor): OnnxTensor => {
    const { rawData, ...rest } = tensor;
    if (!rawData || rawData.length < MIN_BYTES) return tensor;
    const offset = Math.ceil(end / ALIGNMENT) * ALIGNMENT;
    chunks.push(new Uint8Array(offset - end), rawData);
    end = offset + rawData.length;
    const externalData = Object.entries({ location, offset, length: rawData.length }).map(([key, value]) => ({
      key,
      value: String(value),
    }));
    return { ...rest, dataLocation: 1, externalData };
  });
  return { model: { ...model, graph: { ...model.graph, initializer } }, chunks };
}
