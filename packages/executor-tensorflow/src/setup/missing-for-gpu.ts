import { SETUP_COMMAND } from './installation.ts';
import { findNvidiaGpu } from './machine.ts';

/** What is needed, as a sentence or two, when a GPU is asked for and TensorFlow sees none. */
export function missingForGpu(): string {
  const visible = process.env.CUDA_VISIBLE_DEVICES;
  if (visible === '' || visible === '-1')
    return `CUDA_VISIBLE_DEVICES is '${visible}', which hides every GPU. Unset it.`;

  const gpu = findNvidiaGpu();
  if (!gpu) return 'It takes an NVIDIA GPU and its driver, and nvidia-smi finds none.';
  return (
    `This libtensorflow does not see the ${gpu}: it is a CPU build, or misses its CUDA libraries. ` +
    `Use the executor 'xla', or bring a CUDA build with \`${SETUP_COMMAND} --libtensorflow DIR\`.`
  );
}
