import { fileBeside, openFile, readBytes } from '@x/platform';
import { isPlainObject } from '../values.ts';
import { MAX_HEADER_BYTES } from './header.ts';

export const indexError = (index: string, reason: string): Error =>
  new Error(`${index} is no usable index of safetensors files: ${reason}.`);

/** The files that an index such as `model.safetensors.index.json` lists, each with the names of its tensors. */
export async function readShardIndex(index: string): Promise<Map<string, string[]>> {
  const { size, close } = await openFile(index);
  await close();
  if (size > MAX_HEADER_BYTES) throw indexError(index, `it has ${size} bytes, and the limit is ${MAX_HEADER_BYTES}`);
  const text = new TextDecoder().decode(await readBytes(index));
  let places: unknown;
  try {
    places = JSON.parse(text).weight_map;
  } catch {
    throw indexError(index, 'it is not a JSON object');
  }
  if (!isPlainObject(places)) throw indexError(index, 'it has no weight_map');

  const paths = new Map<string, string>();
  const shards = new Map<string, string[]>();
  for (const [tensor, name] of Object.entries(places)) {
    if (typeof name !== 'string') throw indexError(index, `it names no file for "${tensor}"`);
    if (!paths.has(name)) paths.set(name, await fileBeside(index, name));
    const path = paths.get(name)!;
    if (!shards.get(path)?.push(tensor)) shards.set(path, [tensor]);
  }
  return shards;
}
