import type { Files } from './files.ts';

const refuse = (path: string): Promise<never> =>
  Promise.reject(new Error(`A browser has no file "${path}". Fetch the model, and pass its bytes.`));

export const files: Files = { read: refuse, readBeside: refuse, write: refuse };
