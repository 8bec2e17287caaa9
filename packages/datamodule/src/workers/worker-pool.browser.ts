import { needsNode } from '@x/platform';

export const WorkerPool = needsNode("A DataLoader's option workers", 'Leave it out, and train in a Web Worker.');
