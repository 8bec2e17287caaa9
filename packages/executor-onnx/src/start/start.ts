import { findOnnxRuntime, loadBinding } from '../node/binding.ts';
import { loadCApi } from '../node/c-api.ts';
import { CpuProvider } from '../node/cpu-provider.ts';
import { WebGpuProvider } from '../node/webgpu-provider.ts';
import { OnnxExecutor } from '../running/executor.ts';
import type { OnnxOptions } from '../running/options.ts';

export { findGpu } from '../node/find-gpu.ts';

/** Starts one of ONNX Runtime's providers, or throws an error that says what is missing. */
export async function startOnnx({
  provider,
  threads,
  folders = [],
  staysOnGpu,
}: OnnxOptions): Promise<OnnxExecutor<boolean>> {
  const folder = findOnnxRuntime(folders);
  const binding = loadBinding(folder);
  if (provider === 'cpu') return new OnnxExecutor(new CpuProvider(loadCApi(folder), threads));
  return new OnnxExecutor(new WebGpuProvider(binding, !staysOnGpu));
}
