import { installPatches, type PatchedTfjs } from '@x/tfjs-patches';
import { setHooks } from '@x/tfjs-patches/internal';
import { compilerHooks } from '../compile/hooks.ts';
import { registerGraphKernels } from '../compile/kernels/register.ts';
import { liveKey } from '../compile/recording/live.ts';
import { onLooseTensor } from '../data/tensor-scope.ts';
import { installLayers } from '../layers/install-layers.ts';
import { nextKey } from '../random/stream.ts';

let patched: PatchedTfjs | undefined;

/** Changes tfjs's global state, once, and gives the namespace with our versions of its functions. */
export function patchTfjs(): PatchedTfjs {
  if (patched) return patched;
  setHooks({ ...compilerHooks, onLooseTensor, drawKey: (salt) => liveKey(() => nextKey(salt)) });
  patched = installPatches();
  installLayers();
  registerGraphKernels();
  return patched;
}
