import { needsNode } from '@x/platform';

export const fromHub = needsNode('Downloading from the hub', "Give the address of the model's folder.");
