import * as tf from '@tensorflow/tfjs';
import { environmentVariable, hasXla, startTensorFlow } from '#platform/runtime/host';
import type { Choice, ExecutorName, Placement, Precision, Wish } from './placement.ts';
import { startCpu, useJavaScript } from './start-cpu.ts';

/** How each executor is started. All but the first are loaded only when they are asked for. */
const starters: Record<ExecutorName, (wish: Wish) => Promise<Choice>> = {
  cpu: startCpu,
  xla: async (wish) => (await import('./start-xla.ts')).startXla(wish),
  tensorflow: startTensorFlow,
  onnx: async (wish) => (await import('./start-onnx.ts')).startOnnx(wish),
};

/** Only these executors support bfloat16. */
const HONOUR_BFLOAT16: readonly (ExecutorName | null)[] = ['cpu', 'xla'];

async function defaultExecutor(device: Wish['device']): Promise<ExecutorName> {
  if (device === 'gpu') return (await hasXla()) ? 'xla' : 'onnx';
  return environmentVariable('X_TRAIN_KERNELS') === 'none' ? 'tensorflow' : 'cpu';
}

function checkPrecision(executor: ExecutorName | null, precision: Precision): void {
  if (precision === 'float32' || HONOUR_BFLOAT16.includes(executor)) return;
  const refuser = executor ? `The executor '${executor}'` : "The device 'js'";
  throw new RangeError(
    `${refuser} computes only in float32. For ${precision}, take the executor ${HONOUR_BFLOAT16.map((name) => `'${name}'`).join(' or ')}.`,
  );
}

/** Starts the executor that is named, or else our own kernels. A GPU is taken only if it is asked for. */
export async function chooseExecutor(
  asked: ExecutorName | 'auto',
  device: Placement['device'] | 'auto',
  wish: Omit<Wish, 'device'>,
): Promise<Choice> {
  if (device === 'js') {
    checkPrecision(null, wish.precision);
    await useJavaScript();
    const placement = { executor: null, backend: 'cpu', device, threads: 1, version: tf.version_core } as const;
    return { placement, line: 'Using the JavaScript backend, which is far slower.' };
  }
  const executor = asked === 'auto' ? await defaultExecutor(device) : asked;
  checkPrecision(executor, wish.precision);
  return starters[executor]({ ...wish, device });
}
