import * as tf from '@tensorflow/tfjs';
import { environmentVariable, startTensorFlow } from '#platform/runtime/host';
import type { Choice, ExecutorName, Placement, Wish } from './placement.ts';
import { startCpu, useJavaScript } from './start-cpu.ts';

/** How each executor is started. All but the first are loaded only when they are asked for. */
const starters: Record<ExecutorName, (wish: Wish) => Promise<Choice>> = {
  cpu: startCpu,
  tensorflow: startTensorFlow,
  onnx: async (wish) => (await import('./start-onnx.ts')).startOnnx(wish),
};

/** Starts the executor that is named, or else our own kernels. A GPU is taken only if it is asked for. */
export async function chooseExecutor(
  executor: ExecutorName | 'auto',
  device: Placement['device'] | 'auto',
  threads: number | undefined,
): Promise<Choice> {
  if (device === 'js') {
    await useJavaScript();
    const placement = { executor: null, backend: 'cpu', device, threads: 1, version: tf.version_core } as const;
    return { placement, line: 'Using the JavaScript backend, which is far slower.' };
  }
  if (executor !== 'auto') return starters[executor]({ device, threads });
  if (device === 'gpu') return starters.onnx({ device, threads });
  return starters[environmentVariable('X_TRAIN_KERNELS') === 'none' ? 'tensorflow' : 'cpu']({ device, threads });
}
