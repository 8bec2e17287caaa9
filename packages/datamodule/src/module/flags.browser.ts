import { needsNode } from '@x/platform';

const INSTEAD = 'Give the options to the constructor.';

export const withFlags = needsNode('DataModule.addArgs', INSTEAD);
export const readArgs = needsNode('DataModule.fromArgs', INSTEAD);
