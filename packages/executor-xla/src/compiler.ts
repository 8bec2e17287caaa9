// XLA takes seconds to minutes for a step, so what it has compiled is kept on disk.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomicallySync } from '@x/platform';
import type { Pointer } from './pjrt/api.ts';
import { compileOptions } from './pjrt/compile-options.ts';
import type { Device } from './pjrt/device.ts';

const MAX_CACHE_BYTES = 2 ** 31;
const DIGEST_BYTES = 32;

const sha256 = (data: string | Uint8Array): Buffer => createHash('sha256').update(data).digest();

/** Gives the executable for a module of StableHLO. */
export type Compile = (text: string) => Pointer;

export function createCompiler(device: Device, plugin: string, cacheFolder: string | undefined): Compile {
  const options = compileOptions(plugin);
  const { size, mtimeMs } = statSync(plugin);
  const toolchain = JSON.stringify([
    plugin,
    size,
    mtimeMs,
    device.name,
    device.version,
    process.env.XLA_FLAGS,
    options,
  ]);
  function compile(text: string): Pointer {
    try {
      return device.compile(text, options);
    } catch (error) {
      if (!(error as Error).message.includes('No such compile option')) throw error;
      return device.compile(text, compileOptions(plugin, { tuned: false }));
    }
  }
  return (text) => {
    if (!cacheFolder) return compile(text);
    const file = join(cacheFolder, `${sha256(toolchain + text).toString('hex')}.xla`);
    const cached = ignoringFailure(() => device.deserialize(readEntry(file)));
    if (cached) return cached;
    const executable = compile(text);
    ignoringFailure(() => writeEntry(cacheFolder, file, device.serialize(executable)));
    return executable;
  };
}

/** A cache that is damaged, full or read-only costs only time. */
function ignoringFailure<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** An entry is the digest of an executable, and then the executable. XLA would run a damaged one. */
function readEntry(file: string): Buffer {
  const entry = readFileSync(file);
  const bytes = entry.subarray(DIGEST_BYTES);
  if (!sha256(bytes).equals(entry.subarray(0, DIGEST_BYTES))) throw new Error(`${file} is damaged.`);
  ignoringFailure(() => utimesSync(file, new Date(), new Date()));
  return bytes;
}

/** The entries that were used longest ago make room. */
function writeEntry(folder: string, file: string, bytes: Buffer): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAtomicallySync(file, Buffer.concat([sha256(bytes), bytes]));
  const entries = readdirSync(folder)
    .filter((name) => name.endsWith('.xla'))
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let total = 0;
  for (const { path, stats } of entries) if ((total += stats.size) > MAX_CACHE_BYTES) rmSync(path, { force: true });
}
