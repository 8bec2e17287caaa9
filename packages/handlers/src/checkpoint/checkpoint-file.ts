import { sha256, sha256Aside } from '@x/platform';
import { byteChunks, dtypeOf } from '../safetensors/dtypes.ts';
import { DamagedFileError } from '../safetensors/header.ts';
import { loadSafetensors, type Safetensors } from '../safetensors/load-safetensors.ts';
import { UnsupportedTensorError } from '../safetensors/open-safetensors.ts';
import { saveSafetensors } from '../safetensors/save-safetensors.ts';
import { isPlainObject, messageOf } from '../values.ts';
import { parseFileName } from './file-name.ts';
import type { KeptFile } from './retention.ts';
import { decodeTree, encodeTree } from './state-tree.ts';

const FORMAT_VERSION = 1;

/** Facts about the machine and libraries that decide a run's bits. */
export type Environment = Readonly<Record<string, string | number | boolean | undefined>>;

/** What a checkpoint records beside the state. */
export interface Manifest {
  epoch: number;
  iteration: number;
  environment: Environment;
  /** What the scores in `kept` measure. */
  ranking: { monitor: string; mode: 'min' | 'max' } | null;
  /** The files to keep, oldest first, this one last. */
  kept: KeptFile[];
  /** The files to delete once this one is safe. Recording them lets a resumed run finish the job. */
  obsolete: string[];
}

export interface CheckpointData {
  manifest: Manifest;
  state: Record<string, unknown>;
}

function checksum({ tensors, metadata }: Safetensors, hash = sha256): Promise<string> {
  const parts: (string | Uint8Array)[] = ['version', 'manifest', 'state'].map((field) => `${metadata[field]}\n`);
  for (const name of Object.keys(tensors).sort()) {
    const { data, shape } = tensors[name]!;
    parts.push(`${name}\n${dtypeOf(data)}\n${shape.join(',')}\n`, ...byteChunks(data));
  }
  return hash(parts);
}

export async function writeCheckpointFile(
  file: string,
  { manifest, state }: CheckpointData,
  inBackground = false,
): Promise<void> {
  const { json, tensors } = encodeTree(state);
  const metadata = {
    version: String(FORMAT_VERSION),
    manifest: JSON.stringify(encodeTree(manifest).json),
    state: JSON.stringify(json),
  };
  await saveSafetensors(file, tensors, {
    ...metadata,
    sha256: await checksum({ tensors, metadata }, inBackground ? sha256Aside : sha256),
  });
}

/** Loads a checkpoint's raw contents and proves them whole. */
export async function loadCheckpointFile(file: string): Promise<Safetensors> {
  const contents = await loadSafetensors(file).catch((error: unknown) => {
    // Checkpoints hold only types that load, so here this means a changed byte.
    throw error instanceof UnsupportedTensorError ? new DamagedFileError(file, 'a tensor has a foreign type') : error;
  });
  const { version, sha256: sum, manifest } = contents.metadata;
  if (sum === undefined && manifest === undefined) {
    throw new Error(`${file} holds plain tensors, not a checkpoint. Read it with loadSafetensors().`);
  }
  const whole = async (version: string | undefined): Promise<boolean> =>
    version !== undefined && sum === (await checksum({ ...contents, metadata: { ...contents.metadata, version } }));
  if (version === String(FORMAT_VERSION) && (await whole(version))) return contents;
  // A later format may sum differently; but if the sum fits this format, the damage is in the version itself.
  if (Number(version) > FORMAT_VERSION && !(await whole(String(FORMAT_VERSION)))) {
    throw new Error(
      `${file} has checkpoint format ${version}, and only ${FORMAT_VERSION} is known. Upgrade @x/handlers.`,
    );
  }
  throw new DamagedFileError(file, 'its checksum does not match');
}

function isManifest(value: unknown): value is Manifest {
  if (!isPlainObject(value) || !isPlainObject(value.environment)) return false;
  if (!Array.isArray(value.kept) || !Array.isArray(value.obsolete)) return false;
  // These names get deleted one day, so they must not lead anywhere but to checkpoints in the same folder.
  const names: unknown[] = [...value.kept.map((kept: Partial<KeptFile> | null) => kept?.name), ...value.obsolete];
  return names.every((name) => typeof name === 'string' && parseFileName(name) !== undefined);
}

export function decodeCheckpoint(file: string, { tensors, metadata }: Safetensors): CheckpointData {
  try {
    const manifest = decodeTree({ json: JSON.parse(metadata.manifest!), tensors });
    const state = decodeTree({ json: JSON.parse(metadata.state!), tensors });
    if (isManifest(manifest) && isPlainObject(state)) return { manifest, state };
    throw new Error('its manifest or state is malformed');
  } catch (error) {
    throw new DamagedFileError(file, messageOf(error));
  }
}
