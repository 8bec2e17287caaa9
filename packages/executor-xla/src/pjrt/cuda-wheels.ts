// pip puts NVIDIA's libraries and compiler beside the plug-in, in SITE/nvidia, where nothing would look for them.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import koffi from 'koffi';

/** Each comes after those that it needs. */
const LIBRARIES = [
  'cudart',
  'nvrtc',
  'nvJitLink',
  'cublasLt',
  'cublas',
  'nccl',
  'cupti',
  'cusparse',
  'cusolver',
  'cufft',
  'cudnn',
];

/** koffi unloads a library that nothing refers to. */
const loaded: unknown[] = [];

const nvidiaFolder = (plugin: string): string => join(plugin, '../../../nvidia');
export const entriesOf = (folder: string): string[] =>
  existsSync(join(folder, '/')) ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** The plug-in asks for them by name, and then gets these. Without wheels, it finds the system's. */
export function loadCudaLibraries(plugin: string): void {
  const files = entriesOf(nvidiaFolder(plugin)).flatMap((wheel) => entriesOf(join(wheel, 'lib')));
  for (const name of LIBRARIES) {
    for (const file of files.filter((file) => new RegExp(`/lib${name}\\.so\\.\\d+$`).test(file))) {
      try {
        loaded.push(koffi.load(file));
      } catch {
        // It may belong to another package's CUDA. If XLA needs it, XLA says so.
      }
    }
  }
}

/** The folder with `ptxas` and libdevice, if a wheel brought them. */
export function cudaToolkit(plugin: string): string | undefined {
  const folder = join(nvidiaFolder(plugin), /xla_cuda12\/[^/]+$/.test(plugin) ? 'cuda_nvcc' : 'cu13');
  return existsSync(join(folder, 'bin', 'ptxas')) ? folder : undefined;
}
