import { isNdArray, type NdArray } from '@x/collections';
import { writeAtomically } from '@x/platform';
import { describeType, isPlainObject } from '../values.ts';
import { byteChunks, dtypeOf } from './dtypes.ts';
import { elementCount, isShape, MAX_HEADER_BYTES } from './header.ts';

function checkTensor(name: string, tensor: unknown): void {
  if (name === '__metadata__') throw new TypeError('safetensors reserves the name "__metadata__": rename that tensor.');
  if (!isNdArray(tensor) || !dtypeOf(tensor.data)) {
    throw new TypeError(`Tensor "${name}" must be { data: a typed array of numbers, shape }: ${describeType(tensor)}.`);
  }
  if (!isShape(tensor.shape) || elementCount(tensor.shape) !== tensor.data.length) {
    throw new RangeError(`Tensor "${name}" has shape [${tensor.shape.join(', ')}] but ${tensor.data.length} values.`);
  }
}

/**
 * Writes named arrays as a safetensors file, atomically and synced, making its folder if need be.
 * The arrays are not copied, so leave them alone until the promise settles.
 */
export async function saveSafetensors(
  file: string,
  tensors: Readonly<Record<string, NdArray>>,
  metadata: Readonly<Record<string, string>> = {},
): Promise<void> {
  if (!isPlainObject(tensors)) throw new TypeError(`Pass the tensors as a plain object, not ${describeType(tensors)}.`);
  const entries = Object.entries(tensors);
  for (const [name, tensor] of entries) checkTensor(name, tensor);
  for (const [key, value] of Object.entries(metadata)) {
    if (typeof value !== 'string') throw new TypeError(`Metadata "${key}" must be a string: ${describeType(value)}.`);
  }

  // Wide elements first, after a padded header, keeps every tensor aligned for readers that map the file.
  entries.sort(([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  let offset = 0;
  const described = entries.map(([name, { data, shape }]) => [
    name,
    { dtype: dtypeOf(data), shape, data_offsets: [offset, (offset += data.byteLength)] },
  ]);
  const json = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(described) }));
  const length = Math.ceil(json.length / 8) * 8;
  if (length > MAX_HEADER_BYTES) {
    throw new RangeError(
      `The header of ${file} would take ${length} bytes, over the limit of ${MAX_HEADER_BYTES}. Keep bulk numbers in typed arrays.`,
    );
  }
  const header = new Uint8Array(8 + length).fill(' '.charCodeAt(0));
  new DataView(header.buffer).setBigUint64(0, BigInt(length), true);
  header.set(json, 8);
  await writeAtomically(file, [header, ...entries.flatMap(([, { data }]) => [...byteChunks(data)])]);
}
