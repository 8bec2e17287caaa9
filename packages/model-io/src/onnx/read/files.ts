import { fileBeside, IS_NODE, isFolder, openFile, type OpenFile } from '@x/platform';

/** Reads part of a file of external data. */
export type ReadExternal = (name: string, offset: number, length: number) => Promise<Uint8Array>;

/** The format's own limit. A larger model keeps its weights in external data. */
const MAX_BYTES = 2 ** 31 - 1;

async function readPart(file: OpenFile, name: string, offset: number, length: number): Promise<Uint8Array> {
  const cutShort = (): Error =>
    new Error(`${name} is cut short: it has ${file.size} bytes, and needs ${offset + length}`);
  if (offset + length > file.size) throw cutShort();
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) {
    const count = await file.read(bytes.subarray(done, done + 2 ** 30), offset + done);
    if (count === 0) throw cutShort();
    done += count;
  }
  return bytes;
}

export async function readWhole(path: string): Promise<Uint8Array> {
  if (await isFolder(path)) throw new Error('it is a folder. Give the path of the .onnx file');
  const file = await openFile(path);
  try {
    if (file.size > MAX_BYTES) throw new Error(`it has ${file.size} bytes, and an ONNX file has at most 2 GB`);
    return await readPart(file, 'it', 0, file.size);
  } finally {
    await file.close();
  }
}

/** External data is in the model's folder, and nowhere else. */
export function besideFile(path: string): ReadExternal {
  // In a browser, opening a file fetches all of it.
  const fetched = new Map<string, OpenFile>();
  return async (name, offset, length) => {
    const file = fetched.get(name) ?? (await openFile(await fileBeside(path, name)));
    if (!IS_NODE) fetched.set(name, file);
    return readPart(file, `"${name}"`, offset, length).finally(file.close);
  };
}

export function inMemory(files: Readonly<Record<string, Uint8Array>>): ReadExternal {
  return async (name, offset, length) => {
    if (!Object.hasOwn(files, name)) throw new Error(`it is in "${name}". Pass that file's bytes in externalData`);
    if (offset + length > files[name]!.length) throw new Error(`"${name}" is cut short`);
    return files[name]!.subarray(offset, offset + length);
  };
}
