import { currentInstallation } from './addon-package.ts';
import { SETUP_COMMAND } from './installation.ts';
import { findNvidiaGpu } from './machine.ts';

/** What is needed, as a sentence or two, when a GPU is asked for and TensorFlow sees none. */
export function missingForGpu(): string {
  const visible = process.env.CUDA_VISIBLE_DEVICES;
  if (visible === '' || visible === '-1')
    return `CUDA_VISIBLE_DEVICES is '${visible}', which hides every GPU. Unset it.`;

  const gpu = findNvidiaGpu();
  const getCudaBuild = `Put micromamba on PATH and run \`${SETUP_COMMAND} --force\` for a CUDA build of TensorFlow.`;
  if (!gpu) return `It takes an NVIDIA GPU and its driver, and nvidia-smi finds none. With those: ${getCudaBuild}`;

  const installation = currentInstallation();
  switch (installation?.origin) {
    case 'conda-forge, CUDA':
      return `TensorFlow's CUDA build does not see the ${gpu}. It needs a driver for CUDA 12; TF_CPP_MIN_LOG_LEVEL=0 shows its reasons.`;
    case 'folder':
      return `The libtensorflow in ${installation.libtensorflow} is a CPU build, or misses its CUDA libraries. ${getCudaBuild}`;
    case 'stock installer':
      return `The stock TensorFlow needs CUDA 11.2 and cuDNN 8.1 to use the ${gpu}. ${getCudaBuild}`;
    default:
      return `No CUDA build of TensorFlow is installed for the ${gpu}. ${getCudaBuild}`;
  }
}
