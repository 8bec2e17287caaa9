import { needsNode } from '@x/platform';

export const download = needsNode('download', 'Use fetch, or give readTable the address.');
