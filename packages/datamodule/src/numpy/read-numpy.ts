import { checkOptionsObject } from '@x/options';
import { show } from '@x/options/values';
import { openFile, readBytes, type OpenFile } from '@x/platform';
import { pathOf } from '@x/tables/internal';
import { messageOf } from '../check.ts';
import { MAX_ARRAY_BYTES, parseNpy, type NumpyArray } from './parse-npy.ts';

/** Node reads less than 2 GiB at a time. */
const READ_BYTES = 2 ** 30;

async function naming<Result>(name: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (cause) {
    throw new Error(`Cannot read ${name}: ${messageOf(cause)}.`, { cause });
  }
}

async function readPart(file: OpenFile, start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) {
    const count = await file.read(bytes.subarray(done, done + READ_BYTES), start + done);
    if (count === 0) throw new Error(`it ends at byte ${start + done}`);
    done += count;
  }
  return bytes;
}

/** The array in a `.npy` file, of any byte order and either memory order. */
export async function readNpy(file: string | URL): Promise<NumpyArray> {
  const path = file instanceof URL ? pathOf(file) : file;
  return naming(path, async () => {
    const opened = await openFile(path);
    const read = (start: number, length: number): ReturnType<typeof readPart> => readPart(opened, start, length);
    return parseNpy({ size: opened.size, read }).finally(() => opened.close());
  });
}

/** The arrays in a `.npz` file, plain or compressed, by their names. `names` reads only some. */
export async function readNpz<Name extends string = string>(
  file: string | URL,
  options: { names?: readonly Name[] } = {},
): Promise<Record<Name, NumpyArray>> {
  checkOptionsObject('readNpz', options, ['names']);
  const path = file instanceof URL ? pathOf(file) : file;
  const nameOf = (entry: string): Name => entry.replace(/\.npy$/, '') as Name;
  const present: string[] = [];
  const entries = await naming(path, async () => {
    const [{ unzipSync }, bytes] = await Promise.all([import('fflate'), readBytes(path)]);
    if (bytes[0] === 0x93) throw new Error('it is a single array. Open it with readNpy');
    const isWanted = ({ name }: { name: string }): boolean => options.names?.includes(nameOf(name)) ?? true;
    let size = 0;
    try {
      // The first call only lists the entries.
      unzipSync(bytes, {
        filter(entry) {
          present.push(nameOf(entry.name));
          if (isWanted(entry)) size += entry.originalSize;
          return false;
        },
      });
      if (size <= MAX_ARRAY_BYTES) return unzipSync(bytes, { filter: isWanted });
    } catch (cause) {
      throw new Error(`it is cut short, damaged or no .npz file (${messageOf(cause)})`, { cause });
    }
    throw new Error('it unpacks to more than the limit of 4 GiB. Choose arrays with the option names');
  });
  const absent = options.names?.find((name) => !present.includes(name));
  if (absent !== undefined) throw new Error(`${path} has no array ${show(absent)}. It has ${present.join(', ')}.`);

  const arrays: [Name, NumpyArray][] = [];
  for (const [entry, bytes] of Object.entries(entries)) {
    const read = async (start: number, length: number): ReturnType<typeof readPart> =>
      new Uint8Array(bytes.subarray(start, start + length));
    const where = `the array ${show(nameOf(entry))} of ${path} (the option names can leave it out)`;
    arrays.push([nameOf(entry), await naming(where, () => parseNpy({ size: bytes.length, read }))]);
  }
  return Object.fromEntries(arrays) as Record<Name, NumpyArray>;
}
