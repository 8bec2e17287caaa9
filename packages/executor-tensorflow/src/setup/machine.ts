import { spawnSync } from 'node:child_process';

function outputOf(program: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8', timeout: 20_000 });
  return status === 0 ? stdout.trim() : undefined;
}

/** The name of the first GPU that NVIDIA's driver sees. */
export function findNvidiaGpu(): string | undefined {
  return outputOf('nvidia-smi', '--query-gpu=name', '--format=csv,noheader')?.split('\n')[0]?.trim() || undefined;
}

export function micromambaVersion(): string | undefined {
  return outputOf('micromamba', '--version');
}

/** A C++ compiler that takes GCC's flags. */
export function findCompiler(): string | undefined {
  if (process.platform === 'win32') return undefined;
  return [process.env.CXX, 'c++', 'g++', 'clang++'].find((name) => name && outputOf(name, '--version') !== undefined);
}
