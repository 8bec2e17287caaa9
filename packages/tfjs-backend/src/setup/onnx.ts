import { basename } from 'node:path';
import { findGpu, ONNX_VERSION, startOnnx } from '@x/executor-onnx';
import { cachedFolder, fetchPackages, lockHome, say } from '@x/executor-tensorflow/internal';
import { onnxFolders } from '../runtime/host.ts';

/** Why ONNX Runtime's CPU provider does not run, if it does not. */
export async function onnxProblem(): Promise<string | undefined> {
  return startOnnx({ provider: 'cpu', threads: 1, folders: await onnxFolders() }).then(
    () => undefined,
    (error: Error) => error.message,
  );
}

/** Fetches onnxruntime-node unless a working copy exists. Its install script is not run, as it downloads much more. */
export async function installOnnx(): Promise<void> {
  if (!(await onnxProblem())) return;
  const release = await lockHome();
  try {
    await cachedFolder(basename((await onnxFolders())[0]!), async (folder) => {
      say(`Fetching onnxruntime-node ${ONNX_VERSION}`);
      await fetchPackages(folder, { 'onnxruntime-node': ONNX_VERSION });
    });
  } finally {
    release();
  }
}

export async function reportOnnx(): Promise<{ isReady: boolean; rows: Record<string, string> }> {
  const [problem, gpu] = [await onnxProblem(), await findGpu()];
  const rows = {
    'ONNX Runtime': problem ? `not ready. ${problem}` : `ready, ${ONNX_VERSION}`,
    WebGPU: gpu ? `${gpu.name}${gpu.isSoftware ? ', a software adapter' : ''}` : 'no adapter',
  };
  return { isReady: !problem, rows };
}
