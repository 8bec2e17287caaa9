import { currentInstallation } from '@x/executor-tensorflow/internal';

process.env.TF_CPP_MIN_LOG_LEVEL = '3';

export const hasTensorFlow = currentInstallation() !== undefined;
if (!hasTensorFlow && process.env.CI) throw new Error('The tests need libtensorflow, which `npm run setup` installs.');
