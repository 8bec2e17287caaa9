import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { cachedFolder } from './cached-folder.ts';
import { lockHome } from './install.ts';
import { setupHome } from './installation.ts';
import { findCompiler, micromambaVersion } from './machine.ts';
import { runProgram } from './run-program.ts';
import { say } from './say.ts';

/** Later releases of it, and oneDNN's, need a newer C or C++ library than Debian 12 has. */
const LIBXSMM = 'libxsmm=1.17';

/** The best first, with the features that each needs of the processor. A set-up folder may serve several machines. */
const INSTRUCTION_SETS: Record<InstructionSet, string[]> = {
  avx512: ['avx2', 'fma', 'avx512f', 'avx512vl', 'avx512dq', 'avx512bw'],
  avx2: ['avx2', 'fma'],
};

/** An instruction set that there are kernels for. */
export type InstructionSet = 'avx512' | 'avx2';

/** The kernels that set-up has compiled for one instruction set. */
export interface Kernels {
  /** The library, for `KernelExecutor`. */
  file: string;
  instructionSet: InstructionSet;
}

/** The instruction sets that this machine runs and that there are kernels for. */
export function instructionSets(): InstructionSet[] {
  if (process.platform !== 'linux' || process.arch !== 'x64') return [];
  const features = new Set(/^flags.*/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))?.[0].split(' '));
  const names = Object.keys(INSTRUCTION_SETS) as InstructionSet[];
  return names.filter((name) => INSTRUCTION_SETS[name].every((feature) => features.has(feature)));
}

function sourceFolder(): string {
  return join(dirname(createRequire(import.meta.url).resolve('@x/executor-tensorflow/package.json')), 'kernels');
}

/** Named after the sources, so that a release never loads the kernels of another. */
function folderName(): string {
  const [hash, sources] = [createHash('sha256'), sourceFolder()];
  for (const name of readdirSync(sources).sort()) hash.update(readFileSync(join(sources, name)));
  return `kernels-${hash.digest('hex').slice(0, 12)}`;
}

/** The compiled kernels, if set-up has built them. `choice` is an instruction set, `auto` for the best, or `none`. */
export function findKernels(choice = process.env.X_TRAIN_KERNELS || 'auto'): Kernels | undefined {
  const sets = instructionSets();
  const choices = ['auto', 'none', ...sets];
  if (!choices.includes(choice))
    throw new RangeError(`X_TRAIN_KERNELS is ${choice}. Here it can be ${choices.join(', ')}.`);
  const instructionSet = sets.find((name) => choice === 'auto' || choice === name);
  const file = instructionSet && join(setupHome(), folderName(), `${instructionSet}.so`);
  return file && existsSync(file) ? { file, instructionSet } : undefined;
}

/** Why set-up cannot build the kernels here, if it cannot. */
export function obstacleToKernels(): string | undefined {
  if (instructionSets().length === 0) return 'they are for Linux on x86-64 with AVX2';
  return micromambaVersion() && findCompiler() ? undefined : 'they take micromamba and a C++ compiler on PATH';
}

/** Whether set-up could build the kernels here, and has not. */
export const lacksKernels = (): boolean => !findKernels('auto') && !obstacleToKernels();

export async function installKernels(): Promise<void> {
  if (!lacksKernels()) return;
  const release = await lockHome();
  await compileKernels().finally(release);
}

async function compileKernels(): Promise<void> {
  await cachedFolder(folderName(), async (folder) => {
    const libxsmm = await cachedFolder(LIBXSMM.replace('=', '-'), async (into) => {
      say('Downloading LIBXSMM from conda-forge');
      const source = ['--override-channels', '--channel', 'conda-forge', '--no-deps', LIBXSMM];
      await runProgram('micromamba', ['create', '--yes', '--quiet', '--prefix', join(into, 'env'), ...source]);
    });
    say('Compiling the kernels');
    await Promise.all(
      Object.entries(INSTRUCTION_SETS).map(([name, features]) =>
        runProgram(findCompiler()!, [
          ...[
            '-O2',
            '-std=gnu++2a',
            '-shared',
            '-fPIC',
            '-pthread',
            '-w',
            '-fvisibility=hidden',
            '-fno-strict-aliasing',
          ],
          ...features.map((feature) => `-m${feature}`),
          ...(process.env.CXXFLAGS?.split(' ').filter(Boolean) ?? []),
          ...[`-I${join(libxsmm, 'env', 'include')}`, join(sourceFolder(), 'kernels.cc')],
          ...['libxsmm.a', 'libxsmmnoblas.a'].map((archive) => join(libxsmm, 'env', 'lib', archive)),
          ...['-ldl', '-Wl,--exclude-libs,ALL', '-o', join(folder, `${name}.so`)],
        ]),
      ),
    );
  });
}
