import { getCommunicator } from '@x/distributed';
import { openFile } from '@x/platform';
import { isRankZero, onRankZero } from '../ranks.ts';
import { byteChunks, dtypeOf, dtypes } from '../safetensors/dtypes.ts';
import { readHeader } from '../safetensors/header.ts';
import { decodeCheckpoint } from './checkpoint-file.ts';
import type { CheckpointFolder, NewestCheckpoint } from './checkpoint-folder.ts';

/** The parts that the newest file's header shows to be weights. Only a hint, since the file is not verified yet. */
export function peekWeightParts(folder: CheckpointFolder): Promise<string[]> {
  const peek = async (): Promise<string[]> => {
    const [name] = await folder.list();
    if (!name) return [];
    const handle = await openFile(folder.path(name));
    const { metadata } = await readHeader(handle, name).finally(() => handle.close());
    const state = JSON.parse(metadata.state!) as Record<string, Record<string, { $?: string } | null> | null>;
    return Object.keys(state).filter((part) => {
      const fields = Object.values(state[part] ?? {});
      return fields.length > 0 && fields.every((field) => field?.$ === 'ndarray');
    });
  };
  return onRankZero(() => peek().catch(() => []));
}

/** Rank zero reads the newest whole file and sends it to the others, so the folder need not be shared. */
export async function loadOnAllRanks(folder: CheckpointFolder): Promise<NewestCheckpoint | undefined> {
  const communicator = getCommunicator();
  if (communicator.worldSize === 1) return folder.loadNewest();

  let newest: NewestCheckpoint | undefined;
  const outline = await onRankZero(async () => {
    newest = await folder.loadNewest();
    if (!newest) return undefined;
    const { name, damaged, contents } = newest;
    const entries = Object.entries(contents.tensors).map(([key, { data, shape }]) => {
      return { key, shape, dtype: dtypeOf(data)!, byteLength: data.byteLength };
    });
    return { name, damaged, metadata: contents.metadata, entries };
  });
  if (!outline) return undefined;

  const { name, damaged, metadata, entries } = outline;
  const tensors = entries.map(({ key, shape, dtype, byteLength }) => {
    const data = isRankZero()
      ? newest!.contents.tensors[key]!.data
      : dtypes.get(dtype)!.decode(new ArrayBuffer(byteLength), key);
    for (const chunk of byteChunks(data)) communicator.broadcast(chunk);
    return [key, { data, shape }] as const;
  });
  const contents = { metadata, tensors: Object.fromEntries(tensors) };
  return newest ?? { name, damaged, contents, data: decodeCheckpoint(folder.path(name), contents) };
}
