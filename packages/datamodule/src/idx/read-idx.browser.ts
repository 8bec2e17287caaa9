import { needsNode } from '@x/platform';

export const readIdx = needsNode(
  'readIdx',
  'Convert the file with saveSafetensors, and read that with loadSafetensors.',
);
