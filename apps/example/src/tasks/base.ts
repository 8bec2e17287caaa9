import { statSync } from 'node:fs';

/** Whether `--base` is a model's file, and no Hugging Face folder or name. */
export const isFile = (base: string): boolean =>
  statSync(base, { throwIfNoEntry: false })?.isFile() ?? /\.(onnx|keras|h5|json)$/.test(base);
