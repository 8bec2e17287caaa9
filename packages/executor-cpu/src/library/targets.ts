import type { InstructionSet } from './library.ts';

/**
 * These systems have native kernels. Keys are Node's names, triples are zig's, and the best instruction set is first.
 */
export const TARGETS: Record<string, { triple: string; instructionSets: InstructionSet[] } | undefined> = {
  'linux-x64': { triple: 'x86_64-linux-gnu.2.17', instructionSets: ['avx512', 'avx2'] },
  'linux-arm64': { triple: 'aarch64-linux-gnu.2.17', instructionSets: ['neon'] },
  'darwin-x64': { triple: 'x86_64-macos.11.0', instructionSets: ['avx2'] },
  'darwin-arm64': { triple: 'aarch64-macos.11.0', instructionSets: ['neon'] },
  'win32-x64': { triple: 'x86_64-windows-gnu', instructionSets: ['avx512', 'avx2'] },
};

const EXTENSIONS: Record<string, string> = { linux: 'so', darwin: 'dylib', win32: 'dll' };

export const libraryName = (system: string, instructionSet: InstructionSet): string =>
  `${system}-${instructionSet}.${EXTENSIONS[system.split('-')[0]!]}`;
