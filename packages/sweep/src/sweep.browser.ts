import { needsNode } from '@x/platform';

export const sweep = needsNode('sweep', 'Its trials are processes; run them one after another in a loop.');
