import { currentInstallation } from '../../../packages/executor-tensorflow/src/setup/addon-package.ts';

/** Whether libtensorflow is set up. If not, a test may skip on a user's machine, but never under CI. */
export function hasTensorFlow(): boolean {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  if (currentInstallation()) return true;
  if (process.env.CI) throw new Error('The tests need libtensorflow, which `npm run setup` installs.');
  return false;
}
